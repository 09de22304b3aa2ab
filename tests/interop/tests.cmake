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

if(VOTIVE_BACKEND STREQUAL "sim" AND NOT VOTIVE_SANITIZE)
  find_package(Eigen3 3.4 QUIET NO_MODULE)
  if(Eigen3_FOUND)
    votive_add_tests(eigen UNOPTIMISED SIM_SOURCES eigen_test.cu)
    target_link_libraries(eigen_tests_sim PRIVATE Eigen3::Eigen)
  else()
    add_test(NAME sim.eigen COMMAND ${CMAKE_COMMAND} -E echo "Skipped: it needs Eigen 3.4.")
    set_tests_properties(sim.eigen PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped: ")
  endif()
endif()
