# Compiles every header alone, for each backend that it serves. A project of its own, which the CI
# step `headers` configures.
cmake_minimum_required(VERSION 3.25)
project(headers_alone LANGUAGES CXX CUDA)
add_subdirectory(../.. votive)

set(CMAKE_CXX_EXTENSIONS OFF)
set(root ${votive_SOURCE_DIR}/include/votive)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*)

set(only_sim "^(detail/)?sim[./]|/sim_")
set(only_cuda "^detail/cuda/|^core/mdspan|^detail/arch/(ptx_|host_declarations)")
set(only_cpp "^detail/arch/host_declarations")

# compile_each(TARGET EXTENSION HEADER...)
function(compile_each target extension)
  add_library(${target} OBJECT)
  foreach(header IN LISTS ARGN)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}/${header}.${extension})
    file(CONFIGURE OUTPUT ${source} CONTENT "#include <votive/${header}>\n")
    target_sources(${target} PRIVATE ${source})
  endforeach()
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-fsyntax-only;-Wall;-Wextra;-Wpedantic;-Wconversion;-Wshadow>")
endfunction()

set(some ${headers})
list(FILTER some EXCLUDE REGEX "${only_cuda}")
compile_each(sim cpp ${some})
target_link_libraries(sim PRIVATE votive::sim)

# nvcc's pass for the device reads the host's code too.
set(some ${headers})
list(FILTER some EXCLUDE REGEX "${only_sim}|${only_cpp}")
compile_each(cuda cu ${some})
target_link_libraries(cuda PRIVATE votive::votive)
set_target_properties(cuda PROPERTIES CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES 90-virtual)

# What a .cpp file of a CUDA program may include.
set(some ${headers})
list(FILTER some INCLUDE REGEX "^[^/]*$|^core/mdspan|${only_cpp}")
list(FILTER some EXCLUDE REGEX "${only_sim}|^algorithm")
compile_each(host cpp ${some})
target_link_libraries(host PRIVATE votive::votive)
list(TRANSFORM CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES APPEND /cccl OUTPUT_VARIABLE cccl)
target_include_directories(host SYSTEM PRIVATE ${cccl})
