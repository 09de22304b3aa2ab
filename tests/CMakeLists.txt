# Read once for each backend. Test names start with the backend: `ctest -R '^sim'`.

# SOURCES are merged into one translation unit, and those under APART are not.
function(votive_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;APART;DEFINITIONS")
  list(LENGTH arg_SOURCES count)
  if(VOTIVE_MERGE_TESTS AND count GREATER 1)
    set(script ${PROJECT_SOURCE_DIR}/cmake/Merge.cmake)
    set(merged ${CMAKE_CURRENT_BINARY_DIR}/${name}.cu)
    list(TRANSFORM arg_SOURCES PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
    add_custom_command(OUTPUT ${merged} DEPENDS ${script} ${arg_SOURCES} VERBATIM
                       COMMAND ${CMAKE_COMMAND} -DOUTPUT=${merged} "-DSOURCES=${arg_SOURCES}" -P ${script})
    set(arg_SOURCES ${merged})
  endif()

  set(target ${name}_${VOTIVE_BACKEND})
  votive_add_program(${name} ${arg_SOURCES} ${arg_APART})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${target} PRIVATE ${arg_DEFINITIONS})
  target_link_libraries(${target} PRIVATE GTest::gtest_main)
  if(VOTIVE_SANITIZE) # under which a process's first launch takes longer than most tests
    add_test(NAME ${VOTIVE_BACKEND}.${name} COMMAND ${target})
  else()
    gtest_discover_tests(${target} TEST_PREFIX ${VOTIVE_BACKEND}.${name}. DISCOVERY_TIMEOUT 60)
  endif()
endfunction()

include(compile/tests.cmake)
include(consumer/tests.cmake)

if(NOT VOTIVE_SANITIZE) # what they show, the compiler and the linker show
  set(host_files compile/host_file.cu compile/host_file_test.cpp)
endif()
votive_add_tests(library SOURCES
  atomic/block_size_test.cu
  atomic/contract_test.cu
  atomic/hardware_test.cu
  atomic/keys_test.cu
  atomic/known_answers_test.cu
  atomic/rank_order_large_test.cu
  atomic/rank_order_small_test.cu
  atomic/serial_loop_test.cu
  core/helpers_test.cu
  sim/intrinsics_test.cu
  APART ${host_files})

include(algorithm/tests.cmake)
include(arch/tests.cmake)
include(soak/tests.cmake)
add_subdirectory(memory)

votive_add_tests(checks SOURCES core/checks_test.cu DEFINITIONS VOTIVE_CHECKS)

if(VOTIVE_BUILD_EXAMPLES AND (VOTIVE_BACKEND STREQUAL "sim" OR VOTIVE_ALL_CUDA_EXAMPLES))
  votive_add_tests(programs SOURCES examples_test.cu
                   DEFINITIONS EXAMPLES="$<TARGET_FILE_DIR:byte_stats_${VOTIVE_BACKEND}>")
  set_source_files_properties(examples_test.cu PROPERTIES LANGUAGE CXX) # it has no kernel
  get_directory_property(examples DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/../examples BUILDSYSTEM_TARGETS)
  add_dependencies(programs_${VOTIVE_BACKEND} ${examples})
endif()

if(VOTIVE_BACKEND STREQUAL "sim")
  votive_add_tests(simulator SOURCES sim/reports_test.cu sim/scheduler_test.cu)

  # The paths of the oldest chips, and the plain barriers of a build without checks.
  if(NOT VOTIVE_SANITIZE)
    votive_add_tests(oldest SOURCES atomic/block_size_test.cu atomic/keys_test.cu
                     DEFINITIONS VOTIVE_SIM_ARCH=500 VOTIVE_CHECKS=0)
  endif()
endif()

include(collections/tests.cmake)
include(tile/tests.cmake)
include(anywhere/tests.cmake)
include(sim/tests.cmake)
include(docs/tests.cmake)
include(interop/tests.cmake)
