votive_add_tests(cuda_names SOURCES
  kernel_names_test.cu
  runtime_calls_test.cu)
