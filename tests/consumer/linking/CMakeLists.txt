# One source, compiled for each default stream and linked in both orders, and as two shared libraries
# that each have a static CUDA runtime. Its host code goes without optimisation, so that the linker has
# every inline function to choose from.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)

foreach(stream legacy per-thread)
  add_library(${stream}_calls OBJECT calls.cu)
  target_link_libraries(${stream}_calls PRIVATE votive::votive)
  target_compile_definitions(${stream}_calls PRIVATE CCCL_DISABLE_NVTX CCCL_DISABLE_FP16_SUPPORT) # less to parse
  target_compile_options(${stream}_calls PRIVATE --default-stream=${stream} -Xcompiler=-O0,-Wall,-Wextra)
endforeach()
set(legacy $<TARGET_OBJECTS:legacy_calls>)
set(per_thread $<TARGET_OBJECTS:per-thread_calls>)

foreach(library one_runtime another_runtime)
  add_library(${library} MODULE ${legacy})
  target_link_libraries(${library} PRIVATE votive::votive)
endforeach()

add_library(linking_main OBJECT main.cpp)
target_include_directories(linking_main PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(linking_main PRIVATE votive::votive GTest::gtest)
target_compile_options(linking_main PRIVATE -O0)

votive_add_program(legacy_first ${legacy} ${per_thread} $<TARGET_OBJECTS:linking_main>)
votive_add_program(per_thread_first ${per_thread} ${legacy} $<TARGET_OBJECTS:linking_main>)
foreach(program legacy_first per_thread_first)
  target_link_libraries(${program}_cuda PRIVATE GTest::gtest_main ${CMAKE_DL_LIBS})
  set_target_properties(${program}_cuda PROPERTIES BUILD_RPATH $ORIGIN)
  add_dependencies(${program}_cuda one_runtime another_runtime)
  gtest_discover_tests(${program}_cuda TEST_PREFIX cuda.${program}. DISCOVERY_TIMEOUT 60)
endforeach()

add_test(NAME cuda.linking.symbols
         COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLEGACY=${legacy} -DPER_THREAD=${per_thread}
                 -DLIBRARY=$<TARGET_FILE:one_runtime> -P ${CMAKE_CURRENT_SOURCE_DIR}/CheckSymbols.cmake)
