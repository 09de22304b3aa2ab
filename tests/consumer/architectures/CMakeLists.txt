# One source compiled for two architectures, and linked in both orders. It goes without optimisation,
# so that the linker has every inline function to choose from, and without the build's architectures.
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
set(CMAKE_CXX_FLAGS_${type} "-O0")
set(CMAKE_CUDA_FLAGS_${type} "-O0")
string(REGEX REPLACE "-gencode=[^ ]+" "" CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS}")
set(CMAKE_CUDA_ARCHITECTURES OFF)

set(older 75)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13)
  set(older 50)
endif()
set(newer 90)

# The code for sm_90 spares that GPU a driver that can compile the toolkit's PTX.
foreach(file older newer)
  add_library(${file}_calls OBJECT calls.cu)
  target_link_libraries(${file}_calls PRIVATE votive::votive)
  target_compile_definitions(${file}_calls PRIVATE CCCL_DISABLE_NVTX CCCL_DISABLE_FP16_SUPPORT) # less to parse
  target_compile_options(${file}_calls PRIVATE -Wno-deprecated-gpu-targets -Xcompiler=-Wall,-Wextra
                         "-gencode=arch=compute_${${file}},code=[compute_${${file}},sm_90]")
endforeach()

set(older $<TARGET_OBJECTS:older_calls>)
set(newer $<TARGET_OBJECTS:newer_calls>)
add_library(architectures_main OBJECT main.cpp)
target_link_libraries(architectures_main PRIVATE votive::votive)
votive_add_program(older_first ${older} ${newer} $<TARGET_OBJECTS:architectures_main>)
votive_add_program(newer_first ${newer} ${older} $<TARGET_OBJECTS:architectures_main>)

foreach(program older_first newer_first)
  add_test(NAME cuda.architectures.${program} COMMAND ${program}_cuda)
  set_tests_properties(cuda.architectures.${program} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

add_test(NAME cuda.architectures.symbols
         COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DOLDER=${older} -DNEWER=${newer}
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/CompareSymbols.cmake)
