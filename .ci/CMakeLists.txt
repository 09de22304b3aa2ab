# The STEPS of .ci/run as tests, so that CTest can run two side by side.
cmake_minimum_required(VERSION 3.25)
project(ci LANGUAGES NONE)
enable_testing()

foreach(step IN LISTS STEPS)
  add_test(NAME ${step} COMMAND bash ${PROJECT_SOURCE_DIR}/run ${step})
endforeach()
if("full" IN_LIST STEPS)
  set_tests_properties(full PROPERTIES DEPENDS suite) # whose folder it takes over
endif()
