votive_add_tests(core LOCK_STEP SOURCES
  helpers_test.cu)

votive_add_tests(checks SOURCES checks_test.cu DEFINITIONS VOTIVE_CHECKS)
