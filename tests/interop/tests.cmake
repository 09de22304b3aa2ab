# Most of this needs a GPU, so the sanitizers go without it.
if(VOTIVE_SANITIZE)
  return()
endif()

votive_add_tests(interop SOURCES interop/interop_test.cu)
if(VOTIVE_BACKEND STREQUAL "sim")
  target_compile_options(interop_sim PRIVATE -O0)
else()
  # What PyTorch gives nvcc for every extension.
  target_compile_options(interop_cuda PRIVATE --expt-relaxed-constexpr -Xcompiler=-fPIC)
  target_compile_definitions(interop_cuda PRIVATE __CUDA_NO_HALF_OPERATORS__ __CUDA_NO_HALF_CONVERSIONS__
                             __CUDA_NO_BFLOAT16_CONVERSIONS__ __CUDA_NO_HALF2_OPERATORS__)
endif()
