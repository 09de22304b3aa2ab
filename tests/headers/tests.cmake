# The layers of the headers. CMakeLists.txt here is a separate project, which compiles each alone.

if(VOTIVE_BACKEND STREQUAL "sim" AND NOT VOTIVE_SANITIZE)
  add_test(NAME sim.headers.Layers
           COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/include
                   -P ${CMAKE_CURRENT_LIST_DIR}/Layers.cmake)
  add_test(NAME sim.headers.LayerFaults
           COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_BINARY_DIR}/layer_faults
                   -P ${CMAKE_CURRENT_LIST_DIR}/LayerFaults.cmake)
endif()
