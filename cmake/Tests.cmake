# The functions that register tests. Each works for the current VOTIVE_BACKEND. A new folder in tests/
# needs only its own tests.cmake.

set(CMAKE_PCH_PROLOGUE "") # which would make system headers of Votive's, and so silence their warnings

# Gives a program of the simulator the headers of its `kind` precompiled: `example`, `test` or
# `unoptimised_test`. It must have no flags but those of its kind.
function(votive_share_precompiled_header target kind)
  set(owner precompiled_for_${kind}_sim)
  if(NOT TARGET ${owner})
    file(CONFIGURE OUTPUT precompiled_header.cpp CONTENT "int main() {}\n")
    votive_add_program(precompiled_for_${kind} ${CMAKE_CURRENT_BINARY_DIR}/precompiled_header.cpp)
    if(kind MATCHES "test")
      target_link_libraries(${owner} PRIVATE GTest::gtest)
      target_precompile_headers(${owner} PRIVATE <gtest/gtest.h>)
    endif()
    if(kind MATCHES "unoptimised")
      target_compile_options(${owner} PRIVATE -O0)
    endif()
    target_precompile_headers(${owner} PRIVATE <votive/votive.cuh>)
  endif()
  target_precompile_headers(${target} REUSE_FROM ${owner})
endfunction()

# For the simulator's examples that include all of Votive anyway, and define no macro before that.
function(votive_precompile_for_examples)
  get_directory_property(examples DIRECTORY ${PROJECT_BINARY_DIR}/sim/examples BUILDSYSTEM_TARGETS)
  foreach(example IN LISTS examples)
    get_target_property(source ${example} SOURCES)
    if(NOT source MATCHES "^[^/;]+\\.cu$")
      continue()
    endif()
    set(source ${PROJECT_SOURCE_DIR}/examples/${source})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
    file(STRINGS ${source} lines REGEX "^#(include <votive/votive.cuh>|define )")
    if(lines MATCHES "^#include")
      votive_share_precompiled_header(${example} example)
    endif()
  endforeach()
endfunction()

# votive_add_tests(NAME [LOCK_STEP] [SEPARATE] [UNOPTIMISED]
#                  [SOURCES file...] [SIM_SOURCES file...] [CUDA_SOURCES file...]
#                  [DEFINITIONS macro...])
#
# Adds a GoogleTest program as the target NAME_tests_<backend>, unless the backend has no file for it.
# Files are relative to the caller's folder.
#
#   DEFINITIONS  Macros that configure Votive. They hold for the whole program.
#   LOCK_STEP    The simulator runs it a second time, with spinning lanes that starve their warp.
#   SEPARATE     Its files are never compiled as one, and get no precompiled header.
#   UNOPTIMISED  Its host code takes longer to optimise than to run.
function(votive_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "LOCK_STEP;SEPARATE;UNOPTIMISED" ""
                        "SOURCES;SIM_SOURCES;CUDA_SOURCES;DEFINITIONS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "votive_add_tests(${name}) does not know ${arg_UNPARSED_ARGUMENTS}.")
  endif()
  string(TOUPPER ${VOTIVE_BACKEND} backend)
  set(sources ${arg_${backend}_SOURCES} ${arg_SOURCES}) # so that a test can include CUB before Votive
  if(NOT sources)
    return()
  endif()
  list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)

  set(merge OFF)
  if(VOTIVE_MERGE_TESTS AND NOT arg_SEPARATE)
    set(merge ON)
  endif()
  list(LENGTH sources count)
  if(merge AND count GREATER 1) # in place of UNITY_BUILD, which takes CUDA only from CMake 3.31 on
    list(GET sources 0 first)
    cmake_path(GET first EXTENSION LAST_ONLY extension)
    list(JOIN sources "\"\n#include \"" includes)
    set(sources ${CMAKE_CURRENT_BINARY_DIR}/${name}_tests${extension})
    file(CONFIGURE OUTPUT ${sources} CONTENT "#include \"@includes@\"\n" @ONLY)
  endif()

  set(target ${name}_tests_${VOTIVE_BACKEND})
  votive_add_program(${name}_tests ${sources})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${target} PRIVATE ${arg_DEFINITIONS})
  target_link_libraries(${target} PRIVATE GTest::gtest_main)
  set(kind test)
  if(arg_UNOPTIMISED)
    set(kind unoptimised_test)
    target_compile_options(${target} PRIVATE $<IF:$<COMPILE_LANGUAGE:CUDA>,-Xcompiler=-O0,-O0>)
  endif()
  if(merge AND VOTIVE_BACKEND STREQUAL "sim" AND NOT arg_DEFINITIONS)
    votive_share_precompiled_header(${target} ${kind})
  endif()

  if(VOTIVE_SANITIZE) # under which a process's first launch takes longer than most tests
    add_test(NAME ${VOTIVE_BACKEND}.${name} COMMAND ${target})
    return()
  endif()
  gtest_discover_tests(${target} TEST_PREFIX ${VOTIVE_BACKEND}.${name}. DISCOVERY_TIMEOUT 60)
  if(arg_LOCK_STEP AND VOTIVE_BACKEND STREQUAL "sim")
    add_test(NAME sim.${name}.lockStep COMMAND ${target} --gtest_filter=-*SixtyFourBlocks*)
    set_tests_properties(sim.${name}.lockStep PROPERTIES ENVIRONMENT VOTIVE_SIM_LOCK_STEP=1)
  endif()
endfunction()

set(check_syntax ${CMAKE_CXX_COMPILER} -std=c++17 -x c++ -fsyntax-only)

# With the macro `case` defined, tests/compile/misuse.cu must fail to compile, and say `message`.
function(votive_expect_compile_error case message)
  if(VOTIVE_SANITIZE OR VOTIVE_QUICK OR NOT VOTIVE_BACKEND STREQUAL "sim")
    return()
  endif()
  add_test(NAME sim.misuse.${case}
           COMMAND ${check_syntax} -DVOTIVE_SIMULATOR -D${case} -I${CMAKE_CURRENT_BINARY_DIR}/precompiled
                   -I${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/tests/compile/misuse.cu)
  set_tests_properties(sim.misuse.${case} PROPERTIES PASS_REGULAR_EXPRESSION "error[^\n]*${message}")
endfunction()

file(REMOVE ${PROJECT_BINARY_DIR}/CTestCustom.cmake) # which an earlier configuration may have left

# Adds one test in place of all CUDA tests, so that their absence never looks like success.
function(votive_report_unbuilt_cuda_tests)
  set(advice "")
  if(VOTIVE_QUICK)
    list(APPEND advice "There is no GPU, so the CUDA tests were left out, and so were the tests of older"
                       "chips, compile errors and packaging. For all of them, run `cmake --workflow --preset full`.")
  endif()
  if(NOT "cuda" IN_LIST VOTIVE_BACKENDS)
    list(APPEND advice "The CUDA tests need nvcc, and none was found.")
  endif()
  list(JOIN advice " " advice)
  message(STATUS "Votive: ${advice}")
  add_test(NAME cuda.all_tests
           COMMAND ${CMAKE_COMMAND} -DADVICE=${advice} -P ${PROJECT_SOURCE_DIR}/cmake/SkipUnbuilt.cmake)
  set_tests_properties(cuda.all_tests PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped: ")
  file(WRITE ${PROJECT_BINARY_DIR}/CTestCustom.cmake
       "set(CTEST_CUSTOM_POST_TEST [[\"${CMAKE_COMMAND}\" -E echo \"${advice}\"]])\n")
endfunction()
