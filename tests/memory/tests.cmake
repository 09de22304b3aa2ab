votive_add_tests(memory SOURCES
  array_view_test.cu
  sections_test.cu
  smart_array_test.cu)

votive_expect_compile_error(FILL_VALUE_AS_OPTION "An option is")
votive_expect_compile_error(VIEW_OF_TEMPORARY "cannot wrap a temporary")
votive_expect_compile_error(WRITE_TO_CONST_VIEW "can only be read")

if(VOTIVE_BACKEND STREQUAL "cuda")
  add_subdirectory(memory/link_order link_order)
  add_test(NAME cuda.indexing
           COMMAND ${CMAKE_COMMAND} -DNVCC=${CMAKE_CUDA_COMPILER} -DHOST_COMPILER=${CMAKE_CXX_COMPILER}
                   -DINCLUDE=${PROJECT_SOURCE_DIR}/include -DSOURCE=${CMAKE_CURRENT_LIST_DIR}/indexing.cu
                   -DCOUNT=3 -P ${CMAKE_CURRENT_LIST_DIR}/CompareKernels.cmake)
endif()
