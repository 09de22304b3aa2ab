// Expects a kernel to stop with a message, on either backend.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#include "support/device_test.cuh"

namespace test {

/// A failed kernel ruins a GPU's context, so `launch` runs in a process of its own.
template <class Launch>
void expectKernelFailure(Launch launch, const std::string& pattern) {
  ::testing::GTEST_FLAG(death_test_style) = "threadsafe";
  const auto report = [&] {
    dup2(STDERR_FILENO, STDOUT_FILENO);  // a GPU prints on standard output
    const std::string error = errorOf([&] {
      launch();
      votive::synchronize();
    });
    std::puts(error.c_str());
    std::exit(error == "no error" ? 0 : 3);
  };
  EXPECT_EXIT(report(), ::testing::ExitedWithCode(3), pattern);
}

}  // namespace test
