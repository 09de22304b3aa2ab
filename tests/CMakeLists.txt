# Read once for each backend. Each folder lists its tests in a tests.cmake, with the functions of
# cmake/Tests.cmake. Test names start with the backend: `ctest -R '^sim'`.

file(GLOB lists CONFIGURE_DEPENDS */tests.cmake)
foreach(list IN LISTS lists)
  include(${list})
endforeach()
