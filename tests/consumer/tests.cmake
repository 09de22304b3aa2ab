# Each way to get Votive, from a project outside the checkout. A sanitizer would change nothing.

if(VOTIVE_SANITIZE OR VOTIVE_QUICK)
  return()
endif()

block()
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/consumer)
  set(architecture 75)
  if(CMAKE_CUDA_ARCHITECTURES MATCHES "^[0-9]+")
    set(architecture ${CMAKE_MATCH_0})
  endif()
  find_package(Git QUIET)

  set(ways find_package archive fetch_content add_subdirectory include_path)
  foreach(way IN LISTS ways)
    set(test ${VOTIVE_BACKEND}.consumer.${way})
    add_test(NAME ${test} COMMAND ${CMAKE_COMMAND}
             -DWAY=${way} -DBACKEND=${VOTIVE_BACKEND} -DKEEP=${folder}/${way}
             -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION} -DGIT=${GIT_EXECUTABLE}
             -DCXX=${CMAKE_CXX_COMPILER} -DNVCC=${CMAKE_CUDA_COMPILER} -DARCHITECTURE=${architecture}
             -DGENERATOR=${CMAKE_GENERATOR} -DMAKE=${CMAKE_MAKE_PROGRAM}
             -DDETECTED=${CMAKE_PLATFORM_INFO_DIR} -P ${CMAKE_CURRENT_LIST_DIR}/Consume.cmake)
    if(way STREQUAL "fetch_content" AND NOT GIT_FOUND)
      set_tests_properties(${test} PROPERTIES DISABLED ON)
    elseif(VOTIVE_BACKEND STREQUAL "cuda")
      # A test of its own, so that the build can pass where the run is skipped.
      add_test(NAME ${test}.runs COMMAND ${folder}/${way})
      set_tests_properties(${test} PROPERTIES FIXTURES_SETUP ${test})
      set_tests_properties(${test}.runs PROPERTIES FIXTURES_REQUIRED ${test} SKIP_RETURN_CODE 77)
    endif()
  endforeach()
endblock()

if(VOTIVE_BACKEND STREQUAL "cuda" AND VOTIVE_TEST_ARCHITECTURES)
  add_subdirectory(consumer/architectures architectures)
endif()

if(VOTIVE_BACKEND STREQUAL "cuda" AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_subdirectory(consumer/linking linking)
endif()
