cmake_minimum_required(VERSION 3.25)

set(example ../../examples/01_classic_check.cu)
if(BACKEND STREQUAL "sim")
  project(consumer LANGUAGES CXX)
  set_source_files_properties(${example} PROPERTIES LANGUAGE CXX)
  set(library votive::sim)
else()
  project(consumer LANGUAGES CUDA)
  set(library votive::votive)
endif()

# Lower than Votive needs, so that its targets have to raise them.
set(CMAKE_CXX_STANDARD 14)
set(CMAKE_CUDA_STANDARD 14)

add_subdirectory(../.. votive)
add_executable(app ${example})
target_link_libraries(app PRIVATE ${library})
