#pragma once

#include <votive/config/backend.cuh>

VOTIVE_BEGIN_NAMESPACE

/// The threads among which an operation is atomic and ordered.
enum class Scope { block, cluster, device, system };

VOTIVE_END_NAMESPACE
