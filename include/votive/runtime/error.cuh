#pragma once

#include <stdexcept>
#include <string>
#include <votive/config.cuh>

VOTIVE_BEGIN_NAMESPACE

/// What host calls throw. Its message names the call, the cause and what to do.
///
/// An error that an earlier CUDA call left for `cudaGetLastError` is neither reported nor cleared.
/// CUDA keeps only the latest, so it is lost if one of Votive's own CUDA calls fails.
class Error : public std::runtime_error {
 public:
  Error(const std::string& call, const std::string& cause)
      : std::runtime_error(call + ": " + cause) {}
};

VOTIVE_END_NAMESPACE
