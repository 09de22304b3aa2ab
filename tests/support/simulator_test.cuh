#pragma once

#include "support/device_test.cuh"

namespace test {

/// Lets a test change the simulator's options, and puts them back.
class SimulatorTest : public ::testing::Test {
 protected:
  void TearDown() override { votive::sim::options() = saved_; }

 private:
  votive::sim::Options saved_ = votive::sim::options();
};

}  // namespace test
