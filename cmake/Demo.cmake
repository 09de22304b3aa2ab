# The `demo` target. A program has one backend, so both are built and RunDemo.cmake chooses.

set(demo_programs "")
foreach(backend IN LISTS VOTIVE_BACKENDS)
  list(APPEND demo_programs first_kernel_${backend} classic_check_${backend} byte_stats_${backend})
endforeach()

set(demo_probe "")
if("cuda" IN_LIST VOTIVE_BACKENDS)
  block()
    set(VOTIVE_BACKEND cuda)
    votive_add_program(probe_gpu cmake/probe_gpu.cu)
    set_target_properties(probe_gpu_cuda PROPERTIES EXCLUDE_FROM_ALL ON)
  endblock()
  set(demo_probe $<TARGET_FILE:probe_gpu_cuda>)
  list(APPEND demo_programs probe_gpu_cuda)
endif()

add_custom_target(demo
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR}
          -DPROBE=${demo_probe} -P ${PROJECT_SOURCE_DIR}/cmake/RunDemo.cmake
  DEPENDS ${demo_programs}
  USES_TERMINAL VERBATIM)
