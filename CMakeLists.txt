cmake_minimum_required(VERSION 3.25)

file(STRINGS include/votive/config/version.cuh votive_version REGEX "^#define VOTIVE_VERSION_")
list(TRANSFORM votive_version REPLACE "[^0-9]" "")
list(JOIN votive_version "." votive_version)
project(votive VERSION ${votive_version} LANGUAGES NONE
        DESCRIPTION "Makes any operation on any type atomic on a GPU")

option(VOTIVE_PACKAGE_ONLY "Only install the headers and the CMake package, which needs no compiler" OFF)
if(VOTIVE_PACKAGE_ONLY)
  foreach(part USE_CUDA BUILD_EXAMPLES BUILD_TESTS BUILD_BENCHMARKS)
    set(VOTIVE_${part} OFF)
  endforeach()
  set(CMAKE_INSTALL_LIBDIR lib) # unused, but GNUInstallDirs would ask a compiler for it
else()
  enable_language(CXX)
  find_package(Threads REQUIRED)
endif()

option(VOTIVE_USE_CUDA "Look for a CUDA toolkit, and build our own programs with it" ON)
string(COMPARE EQUAL "${CMAKE_SYSTEM_NAME}" Linux votive_on_linux)
option(VOTIVE_USE_SIMULATOR "Build our own programs for the simulator, which needs Linux" ${votive_on_linux})
option(VOTIVE_BUILD_EXAMPLES "Build the examples and the demo" ${PROJECT_IS_TOP_LEVEL})
include(CMakeDependentOption)
cmake_dependent_option(VOTIVE_BUILD_TESTS "Build the tests, which need POSIX" ${PROJECT_IS_TOP_LEVEL} UNIX OFF)
option(VOTIVE_BUILD_BENCHMARKS "Build the benchmarks, which need a toolkit" OFF)
option(VOTIVE_INSTALL "Add the rules that install the headers and the CMake package" ${PROJECT_IS_TOP_LEVEL})
option(VOTIVE_MERGE_TESTS "Compile each test program as one file: less work, but on one core" ON)
option(VOTIVE_QUICK_WITHOUT_GPU "With no GPU, leave out CUDA and the tests that mostly compile" OFF)
set(VOTIVE_SANITIZE "" CACHE STRING "-fsanitize= for our simulator programs: address,undefined or thread")

if(VOTIVE_USE_CUDA)
  find_package(CUDAToolkit QUIET)
endif()

# The runtime that the consumer's CUDA_RUNTIME_LIBRARY names, so that a program never has two.
set(votive_runtime "$<UPPER_CASE:$<TARGET_PROPERTY:CUDA_RUNTIME_LIBRARY>>")
set(votive_runtime "CUDA::$<IF:$<STREQUAL:${votive_runtime},SHARED>,cudart,\
$<IF:$<STREQUAL:${votive_runtime},NONE>,toolkit,cudart_static>>")

# What lies in BUILD_INTERFACE belongs to this machine. The installed package finds its own.

# Kernels on the GPU. Without a toolkit the target still exists, and its headers say what is missing.
add_library(votive INTERFACE)
add_library(votive::votive ALIAS votive)
target_include_directories(votive INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(votive INTERFACE # only for the languages that the consumer has enabled
  $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_17> $<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_17>)
if(TARGET CUDA::cudart_static)
  target_link_libraries(votive INTERFACE $<BUILD_INTERFACE:${votive_runtime}>)
endif()

# The same kernels on the CPU.
add_library(votive_sim INTERFACE)
add_library(votive::sim ALIAS votive_sim)
target_include_directories(votive_sim INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(votive_sim INTERFACE cxx_std_17)
target_compile_definitions(votive_sim INTERFACE VOTIVE_SIMULATOR)
target_link_libraries(votive_sim INTERFACE $<BUILD_INTERFACE:Threads::Threads>)

# The same, and CUDA's header names lead to the simulator.
add_library(votive_sim_cuda_headers INTERFACE)
add_library(votive::sim_cuda_headers ALIAS votive_sim_cuda_headers)
target_include_directories(votive_sim_cuda_headers INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/votive/sim/cuda_headers>)
target_link_libraries(votive_sim_cuda_headers INTERFACE votive_sim)

if(VOTIVE_INSTALL)
  include(cmake/Install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Docs.cmake)
endif()

if(VOTIVE_BUILD_EXAMPLES OR VOTIVE_BUILD_TESTS OR VOTIVE_BUILD_BENCHMARKS)
  include(cmake/Backends.cmake)
  include(cmake/Dependencies.cmake)
endif()

if(VOTIVE_BUILD_EXAMPLES)
  foreach(VOTIVE_BACKEND IN LISTS VOTIVE_BACKENDS)
    if(VOTIVE_BACKEND IN_LIST VOTIVE_DEFAULT_BACKENDS)
      add_subdirectory(examples ${VOTIVE_BACKEND}/examples)
    else()
      add_subdirectory(examples ${VOTIVE_BACKEND}/examples EXCLUDE_FROM_ALL)
    endif()
  endforeach()
  include(cmake/Demo.cmake)
endif()

if(VOTIVE_BUILD_TESTS)
  option(VOTIVE_TEST_ARCHITECTURES "Test a program with files for two architectures" ON)
  enable_testing()
  votive_require_googletest()
  include(cmake/Tests.cmake)
  foreach(VOTIVE_BACKEND IN LISTS VOTIVE_DEFAULT_BACKENDS)
    add_subdirectory(tests ${VOTIVE_BACKEND}/tests)
  endforeach()
  if(VOTIVE_USE_CUDA AND NOT "cuda" IN_LIST VOTIVE_DEFAULT_BACKENDS)
    votive_report_unbuilt_cuda_tests()
  endif()
endif()

if(VOTIVE_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
