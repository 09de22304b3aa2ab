# Someone else's project. Consume.cmake copies it out of the checkout, and sets what is in capitals.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES ${LANGUAGES})
enable_testing()

# Lower than Votive needs, so that its targets have to raise them.
set(CMAKE_CXX_STANDARD 14)
set(CMAKE_CUDA_STANDARD 14)

if(DEFINED REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(votive GIT_REPOSITORY ${REPOSITORY} GIT_TAG release)
  FetchContent_MakeAvailable(votive)
elseif(DEFINED SUBDIRECTORY)
  add_subdirectory(${SUBDIRECTORY} votive)
else()
  find_package(votive ${REQUEST} REQUIRED)
  find_package(votive ${REQUEST} REQUIRED) # as another dependency might
endif()

add_executable(app app.cu)
if("CUDA" IN_LIST LANGUAGES)
  target_link_libraries(app PRIVATE votive::votive)
else()
  set_source_files_properties(app.cu PROPERTIES LANGUAGE CXX)
  target_link_libraries(app PRIVATE votive::sim)
  if(CUDA_HEADERS)
    target_link_libraries(app PRIVATE votive::sim_cuda_headers)
  endif()
endif()

# The names of Votive's own targets stay free.
foreach(name demo docs)
  add_custom_target(${name})
endforeach()
