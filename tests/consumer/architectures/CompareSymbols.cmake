# The objects OLDER and NEWER each have their own kernels and their own ways to them: the linker
# finds no name in both. This needs no GPU.
cmake_minimum_required(VERSION 3.25)

foreach(object OLDER NEWER)
  execute_process(COMMAND ${NM} --defined-only --format=posix ${${object}}
                  OUTPUT_VARIABLE ${object} COMMAND_ERROR_IS_FATAL ANY)
endforeach()

foreach(name combineByKey combinePrivatized combineCached combineSorted PairSorter stencil launchStencil
             combineOpaque tryCombineBinned histogramBins scanBins scatterToBins combineBins commitContinued
             privatize mergePrivatized addThroughCache numberItems combineRuns stencilKernel)
  string(LENGTH ${name} length)
  set(function "\n_ZNK?6votive12cuda_backend(6detail)?([0-9]+arch_[0-9]+)?L?${length}${name}I[^ ]* ")
  string(REGEX MATCHALL "${function}[A-Za-z]" symbols "${OLDER}")
  if(NOT symbols)
    message(SEND_ERROR "The older file does not define ${name}.")
  endif()
  list(FILTER symbols INCLUDE REGEX "[A-Z]$") # not local
  foreach(symbol IN LISTS symbols)
    string(FIND "${NEWER}" "${symbol}" place)
    if(place GREATER -1)
      message(SEND_ERROR "Both files would get one file's ${name}:${symbol}")
    endif()
  endforeach()
endforeach()
