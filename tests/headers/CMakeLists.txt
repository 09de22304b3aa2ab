# Compiles every header alone, for each backend that it serves, with a use of each name that it gave
# in a release. A project of its own, which the CI step `headers` configures.
cmake_minimum_required(VERSION 3.25)
project(headers_alone LANGUAGES CXX CUDA)
add_subdirectory(../.. votive)
include(../released/Names.cmake)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_PCH_PROLOGUE "") # which would silence warnings
set(root ${votive_SOURCE_DIR}/include/votive)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*)

set(only_sim "^(detail/)?sim[./]|/sim_")
set(only_cuda "^detail/cuda/|^core/mdspan|^detail/arch/(ptx_|host_declarations)")
set(only_cpp "^detail/arch/host_declarations")

# compile_each(TARGET BACKEND EXTENSION HEADER...)
function(compile_each target backend extension)
  add_library(${target} OBJECT)
  foreach(header IN LISTS ARGN)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}/${header}.${extension})
    file(CONFIGURE OUTPUT ${source} CONTENT "#include <votive/${header}>\n${uses_${backend}_${header}}")
    target_sources(${target} PRIVATE ${source})
    if(extension STREQUAL "cpp") # on the target, this would also stop its precompiled header
      set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -fsyntax-only)
    endif()
  endforeach()
  target_link_libraries(${target} PRIVATE votive::$<IF:$<STREQUAL:${backend},sim>,sim,votive>)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wconversion;-Wshadow>")
endfunction()

# Adds to the list `users` each of `headers` that includes one of them, directly or not, and in no #if.
function(add_includers users)
  foreach(header IN LISTS headers)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${root}/${header})
    file(READ ${root}/${header} text)
    string(REGEX REPLACE "\n#if.*" "" text "${text}")
    string(REGEX MATCHALL "\n#include <votive/[^>]+" lines "${text}")
    foreach(line IN LISTS lines)
      string(REPLACE "\n#include <votive/" "" included "${line}")
      list(APPEND includers_${included} ${header})
    endforeach()
  endforeach()
  set(waiting ${${users}})
  while(waiting)
    list(POP_FRONT waiting header)
    list(REMOVE_ITEM includers_${header} ${${users}})
    list(APPEND waiting ${includers_${header}})
    list(APPEND ${users} ${includers_${header}})
  endwhile()
  return(PROPAGATE ${users})
endfunction()

# Most headers spend their time on the simulator. Those that include it anyway get it precompiled.
set(simulated detail/arch/target.cuh)
add_includers(simulated)
list(FILTER simulated EXCLUDE REGEX "${only_cuda}|^detail/arch/target")
compile_each(sim_precompiled sim cpp ${simulated})
target_precompile_headers(sim_precompiled PRIVATE <votive/detail/arch/target.cuh>)

set(some ${headers})
list(FILTER some EXCLUDE REGEX "${only_cuda}")
list(APPEND some ${released_sim})
list(REMOVE_ITEM some ${simulated})
compile_each(sim sim cpp ${some})

# nvcc's pass for the device reads the host's code too.
set(some ${headers})
list(FILTER some EXCLUDE REGEX "${only_sim}|${only_cpp}")
compile_each(cuda cuda cu ${some} ${released_cuda})
set_target_properties(cuda PROPERTIES CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES 90-virtual)

# What a .cpp file of a CUDA program may include.
set(some ${headers})
list(FILTER some INCLUDE REGEX "^[^/]*$|^core/mdspan|${only_cpp}")
list(FILTER some EXCLUDE REGEX "${only_sim}")
list(APPEND some ${released_cuda})
list(FILTER some EXCLUDE REGEX "^algorithm")
compile_each(host cuda cpp ${some})
list(TRANSFORM CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES APPEND /cccl OUTPUT_VARIABLE cccl)
set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/host/core/mdspan.cuh.cpp APPEND
             PROPERTY COMPILE_OPTIONS -isystem ${cccl})
