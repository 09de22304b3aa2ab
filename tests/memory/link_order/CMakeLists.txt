# A .cu file and a .cpp file, linked in both orders. They go without optimisation, so that the linker
# has every inline function to choose from.
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
set(CMAKE_CXX_FLAGS_${type} "-O0")
set(CMAKE_CUDA_FLAGS_${type} "-O0")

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
