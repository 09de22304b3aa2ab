votive_add_tests(cuda_names SOURCES
  kernel_names_test.cu
  runtime_calls_test.cu)

# architecture_test.cu comes last, because its macro lasts to the end of a merged build.
votive_add_tests(cuda_headers LOCK_STEP SOURCES
  extern_shared_test.cu
  float16_test.cu
  groups_test.cu
  kernel_calls_test.cu
  architecture_test.cu)
if(VOTIVE_BACKEND STREQUAL "sim")
  target_link_libraries(cuda_headers_tests_sim PRIVATE votive::sim_cuda_headers)
endif()
