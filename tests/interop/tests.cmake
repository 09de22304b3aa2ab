votive_add_tests(interop
  SOURCES
    streams_test.cu
    strides_test.cu
  CUDA_SOURCES
    cub_test.cu
    graphs_test.cu
    spans_test.cu
    thrust_test.cu)

if(VOTIVE_BACKEND STREQUAL "cuda")
  # What PyTorch gives nvcc for every extension.
  target_compile_options(interop_tests_cuda PRIVATE --expt-relaxed-constexpr -Xcompiler=-fPIC)
  target_compile_definitions(interop_tests_cuda PRIVATE __CUDA_NO_HALF_OPERATORS__ __CUDA_NO_HALF_CONVERSIONS__
                             __CUDA_NO_BFLOAT16_CONVERSIONS__ __CUDA_NO_HALF2_OPERATORS__)
endif()
