if(NOT "cuda" IN_LIST VOTIVE_BACKENDS)
  message(FATAL_ERROR "The benchmarks need a CUDA compiler: timing the simulator would mean nothing.")
endif()

votive_require_benchmark()
set(VOTIVE_BACKEND cuda)
votive_add_program(block_atomics main.cpp scoreboard.cpp one_target.cu keyed.cu)
target_link_libraries(block_atomics_cuda PRIVATE benchmark::benchmark)

add_custom_target(run_benchmarks COMMAND block_atomics_cuda USES_TERMINAL)
