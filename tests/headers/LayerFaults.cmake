# cmake -DROOT=SCRATCH -P LayerFaults.cmake shows that Layers.cmake notices each kind of fault.
cmake_minimum_required(VERSION 3.25)

# Checks a small tree in which `header` holds `text`. An empty `complaint` means that it must pass.
function(expect header text complaint)
  file(REMOVE_RECURSE ${ROOT})
  foreach(other votive.cuh core/span.cuh runtime/launch.cuh detail/sim/runtime/queues.cuh)
    file(WRITE ${ROOT}/votive/${other} "#pragma once\n")
  endforeach()
  file(WRITE ${ROOT}/votive/${header} "${text}\n")
  execute_process(COMMAND ${CMAKE_COMMAND} -DROOT=${ROOT} -P ${CMAKE_CURRENT_LIST_DIR}/Layers.cmake
                  RESULT_VARIABLE status ERROR_VARIABLE output)
  if(complaint STREQUAL "" AND NOT status EQUAL 0)
    message(SEND_ERROR "${header} with '${text}' should pass:\n${output}")
  elseif(complaint AND (status EQUAL 0 OR NOT output MATCHES "${header} .*${complaint}"))
    message(SEND_ERROR "${header} with '${text}' should fail with '${complaint}':\n${output}")
  endif()
endfunction()

expect(atomic/a.cuh "#include <votive/core/span.cuh>" "")
expect(detail/group/a.cuh "#include <votive/core/span.cuh>" "")
expect(detail/stencil/a.cuh "#include <cub/cub.cuh>" "")

expect(atomic/a.cuh "#include <votive/runtime/launch.cuh>" "higher layer")
expect(detail/util/a.cuh "  #  include <votive/core/span.cuh>" "higher layer")
expect(detail/sim/engine/a.cuh "#include <votive/detail/sim/runtime/queues.cuh>" "higher layer")
expect(algorithm.cuh "#include <votive/votive.cuh>" "higher layer")
expect(tile/a.cuh "#include <cub/cub.cuh>" "CUB and Thrust")
expect(config.cuh "#include <thrust/pair.h>" "CUB and Thrust")
expect(detail/misc/a.cuh "" "no layer")
expect(misc.cuh "" "no layer")
expect(core/a.cuh "#include \"../runtime/launch.cuh\"" "angle brackets")
expect(core/a.cuh "#include <votive/core/../runtime/launch.cuh>" "does not exist")
