# Compiles everything.cu for the architectures, compilers and standards that the suite's own builds
# leave out. A project of its own, which the CI step `portability` configures and gives to CTest.
cmake_minimum_required(VERSION 3.25)
project(portability LANGUAGES NONE)
enable_testing()

find_program(NVCC13 nvcc REQUIRED)
find_program(GCC g++ REQUIRED)
find_program(CLANG clang++ REQUIRED)
if(NOT EXISTS "${NVCC12}")
  message(FATAL_ERROR "Set NVCC12 to the nvcc of a CUDA 12.")
endif()

set(source -I${PROJECT_SOURCE_DIR}/../../include -I${PROJECT_SOURCE_DIR}/..
           ${PROJECT_SOURCE_DIR}/everything.cu)

# compile_for_gpu(CUDA_VERSION HOST_COMPILER STANDARD ARCHITECTURE...)
function(compile_for_gpu version host standard)
  string(JOIN _ name cuda${version}.${host}.${standard}.sm ${ARGN})
  list(TRANSFORM ARGN REPLACE ".+" "-gencode=arch=compute_\\0,code=sm_\\0" OUTPUT_VARIABLE targets)
  add_test(NAME ${name}
           COMMAND ${NVCC${version}} -ccbin ${${host}} -std=${standard} ${targets} -Werror all-warnings
                   -Wno-deprecated-gpu-targets -Xcompiler=-Wall,-Wextra,-Werror -c ${source} -o ${name}.o)
endfunction()

function(run_in_simulator compiler standard architecture)
  set(name sim.${compiler}.${standard}.sm_${architecture})
  add_test(NAME ${name}
           COMMAND ${${compiler}} -std=${standard} -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror
                   -pthread -DVOTIVE_SIMULATOR -DVOTIVE_SIM_ARCH=${architecture}0 -x c++ ${source} -o ${name})
  add_test(NAME ${name}.runs COMMAND ${PROJECT_BINARY_DIR}/${name})
  set_tests_properties(${name} PROPERTIES FIXTURES_SETUP ${name})
  set_tests_properties(${name}.runs PROPERTIES FIXTURES_REQUIRED ${name})
endfunction()

compile_for_gpu(12 GCC c++17 60 70)
compile_for_gpu(13 GCC c++20 75 80 90)
compile_for_gpu(13 CLANG c++17 100 120)
run_in_simulator(CLANG c++17 60)
run_in_simulator(GCC c++20 70)
