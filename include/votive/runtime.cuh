// The host's side of either backend: launches, errors and the device's name.
#pragma once

#include <votive/runtime/backend.cuh>
#include <votive/runtime/error.cuh>
#include <votive/runtime/launch.cuh>
#include <votive/runtime/launch_config.cuh>
