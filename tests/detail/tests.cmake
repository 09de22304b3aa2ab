votive_add_tests(detail LOCK_STEP
  SOURCES
    combine_paths_test.cu
  SIM_SOURCES
    handover_test.cu
    heap_test.cu
  CUDA_SOURCES
    tensor_map_test.cu)

if(VOTIVE_BACKEND STREQUAL "cuda" AND NOT CMAKE_CUDA_FLAGS MATCHES "compute_50")
  add_test(NAME cuda.registers
           COMMAND ${CMAKE_CUDA_COMPILER} -ccbin ${CMAKE_CXX_COMPILER} -std=c++17 -arch=sm_90 -cubin
                   -Xptxas=-v -I${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_LIST_DIR}/registers.cu)
  set_tests_properties(cuda.registers PROPERTIES PASS_REGULAR_EXPRESSION "commitContinued.*Used"
                       FAIL_REGULAR_EXPRESSION "Used (129|1[3-9][0-9]|2[0-9][0-9]) registers")
endif()
