if(NOT TARGET group_by_${VOTIVE_BACKEND}) # the build has no examples, or only the first three
  return()
endif()

votive_add_tests(programs UNOPTIMISED SOURCES collections_test.cpp examples_test.cpp stencils_test.cpp
                 DEFINITIONS EXAMPLES="$<TARGET_FILE_DIR:group_by_${VOTIVE_BACKEND}>")
get_directory_property(examples DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/../examples BUILDSYSTEM_TARGETS)
add_dependencies(programs_tests_${VOTIVE_BACKEND} ${examples})
