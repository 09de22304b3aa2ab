# The host side, in a directory of its own so that it can go without optimisation. The test of link
# order needs that, and the rest take longer to optimise than to run.
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
set(CMAKE_CXX_FLAGS_${type} "-O0")
set(CMAKE_CUDA_FLAGS_${type} "-O0")

set(sources array_view_test.cu smart_array_test.cu ../runtime/runtime_test.cu
            ../cuda/kernel_names_test.cu ../cuda/runtime_calls_test.cu)
if(VOTIVE_BACKEND STREQUAL "sim")
  list(APPEND sources ../sim/devices_test.cu)
endif()
votive_add_tests(host SOURCES ${sources})

if(VOTIVE_BACKEND STREQUAL "sim")
  return()
endif()

# Each file is compiled once, and the two are linked in both orders.
foreach(file link_order.cu link_order_main.cpp)
  add_library(${file} OBJECT ${file})
  target_include_directories(${file} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${file} PRIVATE votive::votive)
endforeach()
set(cu $<TARGET_OBJECTS:link_order.cu>)
set(cpp $<TARGET_OBJECTS:link_order_main.cpp>)
votive_add_program(cu_first ${cu} ${cpp})
votive_add_program(cpp_first ${cpp} ${cu})
add_test(NAME cuda.link_order.cu_first COMMAND cu_first_cuda)
add_test(NAME cuda.link_order.cpp_first COMMAND cpp_first_cuda)

add_test(NAME cuda.indexing
         COMMAND ${CMAKE_COMMAND} -DNVCC=${CMAKE_CUDA_COMPILER} -DHOST_COMPILER=${CMAKE_CXX_COMPILER}
                 -DINCLUDE=${PROJECT_SOURCE_DIR}/include -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/indexing.cu
                 -DCOUNT=3 -P ${CMAKE_CURRENT_SOURCE_DIR}/CompareKernels.cmake)
