if(NOT "cuda" IN_LIST VOTIVE_BACKENDS)
  message(FATAL_ERROR "The benchmarks need a CUDA compiler: timing the simulator would mean nothing.")
endif()

votive_require_benchmark()
set(VOTIVE_BACKEND cuda)

add_library(benchmark_driver OBJECT main.cpp results.cpp scoreboard.cpp)
target_include_directories(benchmark_driver PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(benchmark_driver PUBLIC votive::votive benchmark::benchmark)

set(results ${PROJECT_BINARY_DIR}/results)
set(commands COMMAND ${CMAKE_COMMAND} -E rm -rf ${results} COMMAND ${CMAKE_COMMAND} -E make_directory ${results})
macro(votive_add_benchmark name)
  votive_add_program(${name} ${ARGN})
  target_link_libraries(${name}_cuda PRIVATE benchmark_driver)
  list(APPEND commands COMMAND ${CMAKE_COMMAND} -E echo "== ${name}"
                       COMMAND ${name}_cuda --json=${results}/${name}.json)
endmacro()

votive_add_benchmark(block_atomics block/one_target.cu block/keyed.cu)
votive_add_benchmark(anywhere_atomics anywhere/in_kernel.cu anywhere/host_call.cu)
votive_add_benchmark(sums sums/floats.cu sums/wide.cu sums/rows.cu sums/exact.cu sums/opaque.cu)
votive_add_benchmark(groups groups/suite.cu)
votive_add_benchmark(collections collections/suite.cu)
votive_add_benchmark(stencils stencil/speed.cu stencil/planner.cu stencil/shapes.cu stencil/steps.cu
                     stencil/blur.cu stencil/residual.cu)
votive_add_benchmark(host_side host_side.cu)
votive_add_benchmark(compile_time compile/compile_time.cpp)
target_compile_definitions(compile_time_cuda PRIVATE NVCC="${CMAKE_CUDA_COMPILER}"
                           HOST_COMPILER="${CMAKE_CXX_COMPILER}" SOURCE="${PROJECT_SOURCE_DIR}"
                           OUTPUT="${CMAKE_CURRENT_BINARY_DIR}")

add_custom_target(run_benchmarks ${commands} USES_TERMINAL VERBATIM)

votive_add_program(sector_check sector_check.cu)
add_custom_target(run_sector_check USES_TERMINAL
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/sector_check.sh $<TARGET_FILE:sector_check_cuda>)
