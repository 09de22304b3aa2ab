# Comes after the programs that it runs again.
if(VOTIVE_BACKEND STREQUAL "sim")
  votive_add_tests(checker SOURCES sim/gallery_test.cu sim/ordering_test.cu
                   DEFINITIONS VOTIVE_SIM_SANITIZE_SCHEDULER)

  if(NOT VOTIVE_SANITIZE)
    # sm_50 and sm_90 have whole programs of their own.
    foreach(arch IN ITEMS 60 70 80)
      votive_add_tests(sm_${arch} SOURCES sim/pose_test.cu DEFINITIONS VOTIVE_SIM_ARCH=${arch}0)
      target_compile_options(sm_${arch}_sim PRIVATE -O0)
    endforeach()

    # Every wait of the library must also end where spinning lanes starve their warp.
    foreach(name IN ITEMS algorithms anywhere collections_test library)
      add_test(NAME sim.${name}.lockStep COMMAND ${name}_sim --gtest_filter=-*SixtyFourBlocks*)
      set_tests_properties(sim.${name}.lockStep PROPERTIES ENVIRONMENT VOTIVE_SIM_LOCK_STEP=1)
    endforeach()
  endif()
endif()
