votive_add_tests(anywhere SOURCES anywhere/anywhere_test.cu)

if(VOTIVE_BACKEND STREQUAL "sim" AND NOT VOTIVE_SANITIZE)
  votive_add_tests(anywhere_oldest SOURCES anywhere/anywhere_test.cu
                   DEFINITIONS VOTIVE_SIM_ARCH=500 VOTIVE_CHECKS=0)
  target_compile_options(anywhere_oldest_sim PRIVATE -O0) # more takes longer to compile than it saves

  votive_expect_compile_error(ODD_SIZE "takes 1, 2, 4, 8 or 16 bytes. Use LockedRef")
  votive_expect_compile_error(NOT_ALIGNED_TO_ITS_SIZE "aligned to its size. Give it alignas")
  votive_expect_compile_error(ONE_WAY_ORDER "order is Order::acqRel or Order::relaxed")
  votive_expect_compile_error(WIDE_ON_AN_OLD_CHIP "16 bytes only from sm_90 on.*LockedRef")
  votive_expect_compile_error(SYSTEM_ON_AN_OLD_CHIP "system scope needs sm_60")
  votive_expect_compile_error(CONST_OBJECT "neither const nor volatile")
  votive_expect_compile_error(LOCKED_NOT_TRIVIALLY_COPYABLE "must be trivially copyable")
  votive_expect_compile_error(UPDATE_WITHOUT_RESULT "returns the new value")
  votive_expect_compile_error(ACCUMULATOR_WITHOUT_LOCKS "Elements of this size need locks")
  votive_expect_compile_error(CONST_ACCUMULATOR "trivially copyable, and not const")
  votive_expect_compile_error(FLOAT_ACCUMULATOR_KEY "A key is an integer")
  votive_expect_compile_error(NO_SLOTS "at least one slot")
endif()
