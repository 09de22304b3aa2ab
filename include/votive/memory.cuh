// Ownership of host and device memory: SmartArray.
#pragma once

#include <votive/memory/smart_array.cuh>
