// What every other module needs: the version, the backend, macros, Scope and Order.
#pragma once

#include <votive/config/architectures.cuh>
#include <votive/config/backend.cuh>
#include <votive/config/bytes.cuh>
#include <votive/config/macros.cuh>
#include <votive/config/scope.cuh>
#include <votive/config/standard.cuh>
#include <votive/config/version.cuh>
