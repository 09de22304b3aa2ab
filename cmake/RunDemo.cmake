# Runs the examples on the GPU if PROBE finds one, else in the simulator.

function(say text)
  execute_process(COMMAND ${CMAKE_COMMAND} -E echo "\n${text}")
endfunction()

set(status 1)
set(reason "this build has no CUDA compiler")
if(PROBE)
  execute_process(COMMAND ${PROBE} RESULT_VARIABLE status OUTPUT_VARIABLE reason TIMEOUT 120)
endif()

if(status STREQUAL "0")
  set(examples ${BUILD}/cuda/examples)
  say("Votive demo on the GPU: ${reason}")
else()
  set(examples ${BUILD}/sim/examples)
  say("Votive demo in the simulator, on the CPU (no GPU: ${reason})")
endif()

say("1. The classic check: every thread adds 1.0 three times")
execute_process(COMMAND ${examples}/classic_check COMMAND_ERROR_IS_FATAL ANY)

say("2. byte_stats on Votive's own headers")
file(GLOB_RECURSE headers ${SOURCE}/include/*.cuh)
execute_process(COMMAND ${CMAKE_COMMAND} -E cat ${headers} OUTPUT_FILE ${BUILD}/headers.txt
                COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${examples}/byte_stats headers.txt WORKING_DIRECTORY ${BUILD}
                COMMAND_ERROR_IS_FATAL ANY)
