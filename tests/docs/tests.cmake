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

  # Nothing runs them. A snippet may well end without using what it has made.
  add_library(snippets_${VOTIVE_BACKEND} OBJECT ${source})
  if(VOTIVE_BACKEND STREQUAL "sim")
    set_source_files_properties(${source} PROPERTIES LANGUAGE CXX)
    target_link_libraries(snippets_sim PRIVATE votive::sim)
    target_compile_options(snippets_sim PRIVATE -O0 -Wall -Wextra -Wpedantic -Wconversion
                           -Wno-unused -Wno-unused-parameter)

    foreach(check IN ITEMS Links Examples)
      add_test(NAME sim.docs.${check}
               COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${here}/${check}.cmake)
    endforeach()
    add_test(NAME sim.docs.Faults
             COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_BINARY_DIR}/faults
                     -DCOMPILER=${CMAKE_CXX_COMPILER} -P ${here}/Faults.cmake)
  else()
    target_link_libraries(snippets_cuda PRIVATE votive::votive)
    target_compile_options(snippets_cuda PRIVATE --diag-suppress=177,550
                           -Werror=cross-execution-space-call)
  endif()
endblock()
