# The objects LEGACY and PER_THREAD share no function that chooses the default stream, and LIBRARY
# exports none that needs its own CUDA runtime. This needs no GPU.
cmake_minimum_required(VERSION 3.25)

foreach(file LEGACY PER_THREAD)
  execute_process(COMMAND ${NM} --defined-only --format=posix ${${file}}
                  OUTPUT_VARIABLE ${file} COMMAND_ERROR_IS_FATAL ANY)
endforeach()
execute_process(COMMAND ${NM} --defined-only --format=posix --dynamic ${LIBRARY}
                OUTPUT_VARIABLE LIBRARY COMMAND_ERROR_IS_FATAL ANY)

# expect_absent(FILE FAULT FUNCTION...): FILE has none of LEGACY's copies of the functions.
function(expect_absent file fault)
  foreach(name IN LISTS ARGN)
    string(LENGTH ${name} length)
    string(REGEX MATCHALL "\n_ZN6votive12cuda_backend(6detail)?([0-9]+arch_[0-9]+)?${length}${name}[BIE][^ ]* W"
           symbols "${LEGACY}")
    if(NOT symbols)
      message(SEND_ERROR "The legacy file does not define ${name}.")
    endif()
    foreach(symbol IN LISTS symbols)
      string(FIND "${${file}}" "${symbol}" place)
      if(place GREATER -1)
        message(SEND_ERROR "${fault} ${name}:${symbol}")
      endif()
    endforeach()
  endforeach()
endfunction()

set(launchers launch startKernel stencil combineByKey streamOfThisFile)
expect_absent(PER_THREAD "Link order would choose the default stream of" ${launchers})
expect_absent(LIBRARY "Another library's runtime would serve" ${launchers} allowSharedBytes architectureOf
              attributesOf check throwStatus checkQuietly allocateOnStream currentPool waitForStream)
