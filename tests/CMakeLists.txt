# Read once for each backend. Each folder lists its tests in a tests.cmake, with the functions of
# cmake/Tests.cmake. Test names start with the backend: `ctest -R '^sim'`.

if(VOTIVE_BACKEND STREQUAL "sim" AND VOTIVE_BUILD_EXAMPLES AND VOTIVE_MERGE_TESTS)
  votive_precompile_for_examples()
endif()

file(GLOB lists CONFIGURE_DEPENDS */tests.cmake)
foreach(list IN LISTS lists)
  include(${list})
endforeach()
