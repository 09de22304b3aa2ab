// Ownership of host and device memory: DeviceArray, HostArray, SmartArray and ArrayView.
#pragma once

#include <votive/memory/array_view.cuh>
#include <votive/memory/smart_array.cuh>
