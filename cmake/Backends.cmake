# Builds Votive's own programs for the simulator, and for CUDA where there is a working nvcc.

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_EXTENSIONS OFF)

set(VOTIVE_BACKENDS "")
if(VOTIVE_USE_SIMULATOR)
  list(APPEND VOTIVE_BACKENDS sim)
endif()

if(CUDAToolkit_FOUND)
  if(NOT DEFINED ENV{CUDACXX})
    set(ENV{CUDACXX} ${CUDAToolkit_NVCC_EXECUTABLE}) # a toolkit need not be on PATH
  endif()
  include(CheckLanguage)
  check_language(CUDA)
endif()

if(CUDAToolkit_FOUND AND CMAKE_CUDA_COMPILER)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(VOTIVE_PICKS_ARCHITECTURE ON CACHE INTERNAL "")
  endif()
  enable_language(CUDA)
  if(VOTIVE_PICKS_ARCHITECTURE AND CMAKE_CUDA_ARCHITECTURES_NATIVE MATCHES "^[0-9]")
    set(CMAKE_CUDA_ARCHITECTURES ${CMAKE_CUDA_ARCHITECTURES_NATIVE} CACHE STRING "" FORCE)
  elseif(VOTIVE_PICKS_ARCHITECTURE)
    set(CMAKE_CUDA_ARCHITECTURES 75 CACHE STRING "" FORCE) # its PTX runs on every later GPU
  endif()
  unset(VOTIVE_PICKS_ARCHITECTURE CACHE)
  list(APPEND VOTIVE_BACKENDS cuda)
  message(STATUS "Votive: CUDA architectures: ${CMAKE_CUDA_ARCHITECTURES}")
endif()

if(NOT VOTIVE_BACKENDS)
  message(FATAL_ERROR "VOTIVE_USE_SIMULATOR is off, and there is no working CUDA compiler. "
                      "Point the CUDACXX environment variable at nvcc.")
endif()
message(STATUS "Votive: backends: ${VOTIVE_BACKENDS}")

# A quick build makes examples and tests for the simulator only, and leaves out the slowest to compile.
set(VOTIVE_QUICK OFF)
set(VOTIVE_DEFAULT_BACKENDS ${VOTIVE_BACKENDS})
if(VOTIVE_QUICK_WITHOUT_GPU AND VOTIVE_USE_SIMULATOR AND NOT CMAKE_CUDA_ARCHITECTURES_NATIVE MATCHES "^[0-9]")
  set(VOTIVE_QUICK ON)
  set(VOTIVE_DEFAULT_BACKENDS sim)
endif()

# Adds the program `name` for the current VOTIVE_BACKEND, as the target <name>_<backend>.
function(votive_add_program name)
  set(target ${name}_${VOTIVE_BACKEND})
  add_executable(${target} ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name})
  if(VOTIVE_BACKEND STREQUAL "sim")
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CXX)
    target_link_libraries(${target} PRIVATE votive::sim)
    target_compile_definitions(${target} PRIVATE VOTIVE_SIM_SPOIL_SHARED)
    # By default, g++ stops to collect its garbage as soon as it has 128 MiB.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1048576>)
    if(VOTIVE_SANITIZE)
      target_compile_options(${target} PRIVATE -fsanitize=${VOTIVE_SANITIZE} -fno-sanitize-recover=all -g1)
      target_link_options(${target} PRIVATE -fsanitize=${VOTIVE_SANITIZE})
    endif()
  else()
    target_link_libraries(${target} PRIVATE votive::votive)
  endif()
  if(MSVC)
    target_compile_options(${target} PRIVATE $<IF:$<COMPILE_LANGUAGE:CUDA>,-Xcompiler=/W3,/W3>)
  else()
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wconversion;-Wshadow>"
      "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-Xcompiler=-Wall,-Wextra>"
      "$<$<COMPILE_LANG_AND_ID:CUDA,Clang>:-Wall;-Wextra>")
  endif()
endfunction()
