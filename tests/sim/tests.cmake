votive_add_tests(simulator SIM_SOURCES
  devices_test.cu
  long_loops_test.cu
  reports_test.cu
  scheduler_test.cu
  streams_test.cu)

votive_add_tests(intrinsics LOCK_STEP SOURCES intrinsics_test.cu)

votive_add_tests(checker DEFINITIONS VOTIVE_SIM_SANITIZE_SCHEDULER SIM_SOURCES
  gallery_test.cu
  ordering_test.cu)

if(NOT VOTIVE_SANITIZE AND NOT VOTIVE_QUICK)
  # sm_50 and sm_90 have whole programs of their own.
  foreach(arch IN ITEMS 60 70 80)
    votive_add_tests(sm_${arch} UNOPTIMISED SIM_SOURCES pose_test.cu DEFINITIONS VOTIVE_SIM_ARCH=${arch}0)
  endforeach()
endif()
