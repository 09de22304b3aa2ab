# A project of .cpp files that calls CUDA through the installed package, and picks its runtime.
cmake_minimum_required(VERSION 3.25)
project(host_only LANGUAGES CXX)

# The targets belong to this folder, but only the one below finds the toolkit.
find_package(votive REQUIRED COMPONENTS sim)
add_subdirectory(gpu)

add_library(main OBJECT main.cpp)
target_link_libraries(main PRIVATE votive::votive)

foreach(runtime Static Shared)
  add_executable(${runtime} $<TARGET_OBJECTS:main>)
  set_target_properties(${runtime} PROPERTIES CUDA_RUNTIME_LIBRARY ${runtime})
  target_link_libraries(${runtime} PRIVATE votive::votive)
endforeach()
