// Runs the example programs as a user would.
#pragma once

#include <sys/wait.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#include "support/device_test.cuh"

namespace test {

using Examples = DeviceTest;

struct Outcome {
  int status;
  std::string output;
};

inline Outcome run(const std::string& program, const std::string& arguments = "") {
  const char* moved = std::getenv("VOTIVE_EXAMPLES");
  const std::string folder = moved != nullptr ? moved : EXAMPLES;
  const std::string command = "'" + folder + "/" + program + "' " + arguments + " 2>&1";
  // NOLINTNEXTLINE(bugprone-command-processor): the shell does the redirections
  std::FILE* pipe = popen(command.c_str(), "r");
  std::string output;
  for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe)) output += static_cast<char>(c);
  const int status = pclose(pipe);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, output};
}

/// For the examples that make their own input, and compare their result with the CPU's.
inline void expectAgreement(const std::string& program, const std::string& result) {
  const Outcome outcome = run(program);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(contains(outcome.output, result));
  EXPECT_TRUE(contains(outcome.output, "The CPU agrees."));
}

}  // namespace test
