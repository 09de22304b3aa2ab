# The Markdown's snippets compile, its links resolve, and the examples are as the tutorial says.

if(VOTIVE_SANITIZE OR NOT VOTIVE_BUILD_EXAMPLES)
  return()
endif()

block()
  set(here ${CMAKE_CURRENT_LIST_DIR})
  include(${here}/Markdown.cmake)
  find_pages(${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS)
  list(TRANSFORM pages PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB_RECURSE inputs CONFIGURE_DEPENDS ${here}/contexts/* ${PROJECT_SOURCE_DIR}/examples/*.cu)

  set(source ${CMAKE_CURRENT_BINARY_DIR}/snippets.cu)
  add_custom_command(OUTPUT ${source} VERBATIM
                     DEPENDS ${here}/Snippets.cmake ${here}/Markdown.cmake ${pages} ${inputs}
                     COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${source}
                             -P ${here}/Snippets.cmake)

  # Nothing runs them, so neither compiler makes machine code. nvcc still has to take both of its passes,
  # and the device's as far as PTX, to find each call from the wrong side.
  set(checked ${source}.checked)
  if(VOTIVE_BACKEND STREQUAL "sim")
    set(check ${CMAKE_CXX_COMPILER} -x c++ -fsyntax-only -DVOTIVE_SIMULATOR -Wall -Wextra -Wpedantic
              -Wconversion -Wno-sign-conversion -Wno-unused -Wno-unused-parameter)
    set(strict -Werror)
  else()
    set(check ${CMAKE_CUDA_COMPILER} --cuda -o ${checked} -arch=compute_75
              -Werror=cross-execution-space-call --diag-suppress=177,550) # unused variables
    if(CMAKE_CUDA_HOST_COMPILER)
      list(APPEND check -ccbin ${CMAKE_CUDA_HOST_COMPILER})
    endif()
    set(strict -Werror=all-warnings)
  endif()
  if(CMAKE_COMPILE_WARNING_AS_ERROR)
    list(APPEND check ${strict})
  endif()
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.cuh)
  add_custom_command(OUTPUT ${checked} DEPENDS ${source} ${headers} VERBATIM
                     COMMAND ${check} -std=c++17 -I${PROJECT_SOURCE_DIR}/include ${source}
                     COMMAND ${CMAKE_COMMAND} -E touch ${checked})
  add_custom_target(snippets_${VOTIVE_BACKEND} ALL DEPENDS ${checked})

  if(VOTIVE_BACKEND STREQUAL "sim")
    foreach(script IN ITEMS Links Examples)
      add_test(NAME sim.docs.${script}
               COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${here}/${script}.cmake)
    endforeach()
    add_test(NAME sim.docs.Faults
             COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_BINARY_DIR}/faults
                     -DCOMPILER=${CMAKE_CXX_COMPILER} -P ${here}/Faults.cmake)
  endif()
endblock()
