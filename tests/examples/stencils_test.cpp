// The examples of the stencils.
#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>

#include "examples/programs.h"

namespace test {
namespace {

/// Runs a program that draws to the file which it is given, and returns the file's bytes.
std::string pictureOf(const std::string& program, const std::string& verdict) {
  const std::string path = ::testing::TempDir() + "votive picture " + std::to_string(getpid());
  const Outcome outcome = run(program, "'" + path + "'");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(contains(outcome.output, verdict));
  std::ifstream file(path, std::ios::binary);
  std::remove(path.c_str());
  return {std::istreambuf_iterator<char>(file), {}};
}

TEST_F(Examples, Life) {
  const std::string picture = pictureOf("life", "Generation 1103 has 116 cells.");
  EXPECT_EQ(picture.substr(0, 11), "P4\n640 640\n");
  EXPECT_EQ(picture.size(), 11U + (640 * 80));
}

TEST_F(Examples, Blur) {
  const std::string picture = pictureOf("blur", "0 pixels differ");
  EXPECT_EQ(picture.substr(0, 15), "P6\n641 480\n255\n");
  EXPECT_EQ(picture.size(), 15U + (641 * 480 * 3));
  EXPECT_TRUE(contains(run("blur", "/no/such/folder").output, "cannot write /no/such/folder"));
  EXPECT_TRUE(contains(run("blur", "/no/such/folder 2x").output, "from 0.1 to 50, not 2x"));
}

TEST_F(Examples, Wave) {
  const Outcome outcome = run("wave");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(contains(outcome.output, " 0 of "));
}

TEST_F(Examples, Heat) {
  const std::string picture = pictureOf("heat", " 0 of ");
  const std::string header = votive::kSimulated ? "P5\n120 40\n255\n" : "P5\n1500 1000\n255\n";
  EXPECT_EQ(picture.substr(0, header.size()), header);
  EXPECT_EQ(picture.size(), header.size() + (votive::kSimulated ? 120 * 40 : 1500 * 1000));
}

}  // namespace
}  // namespace test
