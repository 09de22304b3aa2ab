// What every other module needs: the version, the backend, macros, Scope and Order.
#pragma once

#include <votive/config/backend.cuh>
#include <votive/config/macros.cuh>
#include <votive/config/scope.cuh>
#include <votive/config/version.cuh>
#include <votive/detail/util/architectures.cuh>
#include <votive/detail/util/bit_cast.cuh>
#include <votive/detail/util/standard.cuh>
