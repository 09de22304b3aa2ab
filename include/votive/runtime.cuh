// The host's side of either backend: launches, errors, streams, devices and stop watches.
#pragma once

#include <votive/runtime/access_type.cuh>
#include <votive/runtime/any_stream.cuh>
#include <votive/runtime/backend.cuh>
#include <votive/runtime/device_info.cuh>
#include <votive/runtime/device_selector.cuh>
#include <votive/runtime/error.cuh>
#include <votive/runtime/launch.cuh>
#include <votive/runtime/launch_config.cuh>
#include <votive/runtime/stop_watch.cuh>
#include <votive/runtime/stream.cuh>
