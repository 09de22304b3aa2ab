# What must compile, and what must not. A sanitizer would change nothing about either.

set(check_syntax ${CMAKE_CXX_COMPILER} -std=c++17 -x c++ -fsyntax-only)

function(votive_expect_compile_error case message)
  if(VOTIVE_SANITIZE)
    return()
  endif()
  add_test(NAME sim.misuse.${case}
           COMMAND ${check_syntax} -DVOTIVE_SIMULATOR -D${case} -I${CMAKE_CURRENT_BINARY_DIR}
                   -I${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/compile/misuse.cu)
  set_tests_properties(sim.misuse.${case} PROPERTIES PASS_REGULAR_EXPRESSION "error[^\n]*${message}")
endfunction()

if(VOTIVE_SANITIZE)
  return()
endif()

if(VOTIVE_BACKEND STREQUAL "sim")
  # Without a case the file compiles, so each error is its case's own.
  add_library(misuse_sim OBJECT compile/misuse.cu)
  set_source_files_properties(compile/misuse.cu PROPERTIES LANGUAGE CXX)
  target_link_libraries(misuse_sim PRIVATE votive::sim)

  # g++ finds this on the include path, and passes it over in a case that configures the library.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    set(precompiled ${CMAKE_CURRENT_BINARY_DIR}/votive/votive.cuh.gch)
    file(CONFIGURE OUTPUT votive/all.h CONTENT "#include <votive/votive.cuh>\n")
    add_custom_command(OUTPUT ${precompiled} DEPENDS misuse_sim $<TARGET_OBJECTS:misuse_sim> VERBATIM
                       COMMAND ${CMAKE_CXX_COMPILER} -std=c++17 -DVOTIVE_SIMULATOR
                               -I${PROJECT_SOURCE_DIR}/include votive/all.h -o ${precompiled})
    add_custom_target(misuse_header ALL DEPENDS ${precompiled})
  endif()

  votive_expect_compile_error(TOO_MANY_THREADS "A block has 1 to 1024 threads")
  votive_expect_compile_error(TOO_LITTLE_SCRATCH "needs a scratch of at least")
  votive_expect_compile_error(FLOAT_KEY "A key is an integer")
  votive_expect_compile_error(CONST_TARGET "neither const nor volatile")
  votive_expect_compile_error(NOT_TRIVIALLY_COPYABLE "must be trivially copyable")
  votive_expect_compile_error(STEP_WITHOUT_RESULT "returns the new value")
  votive_expect_compile_error(MISSING_ARGUMENT "one argument for each parameter")
  votive_expect_compile_error(FLOAT_GRID "counted in integers")
  votive_expect_compile_error(FILL_VALUE_AS_OPTION "An option is")
  votive_expect_compile_error(VIEW_OF_TEMPORARY "cannot wrap a temporary")
  votive_expect_compile_error(WRITE_TO_CONST_VIEW "can only be read")
  votive_expect_compile_error(FUNCTION_AS_OPERATION "pass a function object or a device lambda")

  add_test(NAME sim.misuse.NO_BACKEND
           COMMAND ${check_syntax} -nostdinc -I${PROJECT_SOURCE_DIR}/include
                   ${PROJECT_SOURCE_DIR}/include/votive/config/backend.cuh)
  set_tests_properties(sim.misuse.NO_BACKEND PROPERTIES
                       PASS_REGULAR_EXPRESSION "no backend.*votive::votive.*votive::sim")
elseif(TARGET CUDA::nvrtc)
  list(GET CUDAToolkit_INCLUDE_DIRS 0 toolkit_include)
  votive_add_tests(nvrtc SOURCES compile/nvrtc_test.cpp
                   DEFINITIONS VOTIVE_INCLUDE="${PROJECT_SOURCE_DIR}/include"
                               TOOLKIT_INCLUDE="${toolkit_include}")
  target_link_libraries(nvrtc_cuda PRIVATE CUDA::nvrtc)
endif()

# Unless it is bounded, this kernel takes more than the 128 registers that 512 threads can each have.
if(VOTIVE_BACKEND STREQUAL "cuda" AND NOT CMAKE_CUDA_FLAGS MATCHES "compute_50")
  file(CONFIGURE OUTPUT registers.cu CONTENT [[
#include <votive/detail/combine_by_key/binned.cuh>
struct Row { unsigned char cells[63]; };
struct Max {
  __device__ Row operator()(Row a, Row b) const {
    for (int i = 0; i < 63; ++i) a.cells[i] = a.cells[i] > b.cells[i] ? a.cells[i] : b.cells[i];
    return a;
  }
};
auto* kernel = votive::detail::commitContinued<Row, Max>;
]])
  add_test(NAME cuda.registers
           COMMAND ${CMAKE_CUDA_COMPILER} -ccbin ${CMAKE_CXX_COMPILER} -std=c++17 -arch=sm_90 -cubin
                   -Xptxas=-v -I${PROJECT_SOURCE_DIR}/include registers.cu)
  set_tests_properties(cuda.registers PROPERTIES PASS_REGULAR_EXPRESSION "commitContinued.*Used"
                       FAIL_REGULAR_EXPRESSION "Used (129|1[3-9][0-9]|2[0-9][0-9]) registers")
endif()
