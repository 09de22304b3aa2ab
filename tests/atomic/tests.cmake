votive_add_tests(block_atomics LOCK_STEP SOURCES
  block_answers_test.cu
  block_size_test.cu
  contract_test.cu
  hardware_test.cu
  keys_test.cu
  rank_order_large_test.cu
  rank_order_small_test.cu
  serial_loop_test.cu)

set(anywhere_sources
  accumulator_keys_test.cu
  accumulators_test.cu
  anywhere_answers_test.cu
  extremes_test.cu
  history_test.cu
  mutex_test.cu
  operations_test.cu
  references_test.cu)
votive_add_tests(anywhere_atomics LOCK_STEP SOURCES ${anywhere_sources})

votive_add_tests(flush UNOPTIMISED SOURCES flush_test.cu DEFINITIONS VOTIVE_CHECKS)

# The paths of the oldest chips, and the plain barriers of a build without checks.
if(NOT VOTIVE_SANITIZE AND NOT VOTIVE_QUICK)
  set(oldest VOTIVE_SIM_ARCH=500 VOTIVE_CHECKS=0)
  votive_add_tests(block_oldest SIM_SOURCES block_size_test.cu keys_test.cu DEFINITIONS ${oldest})
  votive_add_tests(anywhere_oldest UNOPTIMISED SIM_SOURCES ${anywhere_sources} DEFINITIONS ${oldest})
endif()

votive_expect_compile_error(TOO_MANY_THREADS "A block has 1 to 1024 threads")
votive_expect_compile_error(TOO_LITTLE_SCRATCH "needs a scratch of at least")
votive_expect_compile_error(FLOAT_KEY "A key is an integer")
votive_expect_compile_error(CONST_TARGET "neither const nor volatile")
votive_expect_compile_error(NOT_TRIVIALLY_COPYABLE "must be trivially copyable")
votive_expect_compile_error(STEP_WITHOUT_RESULT "returns the new value")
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
votive_expect_compile_error(ACCUMULATOR_OF_A_POINTER "A pointer has no size")
votive_expect_compile_error(FLOAT_ACCUMULATOR_KEY "A key is an integer")
votive_expect_compile_error(NO_SLOTS "at least one slot")
votive_expect_compile_error(TOO_FEW_FIELDS "one operation for each member")
votive_expect_compile_error(TOO_MANY_FIELDS "one operation for each member")
votive_expect_compile_error(FUNCTOR_IN_FIELDS "write one functor for the whole struct")
votive_expect_compile_error(MAX_OF_MIXED_MEMBERS "use ArgMin or ArgMax")
votive_expect_compile_error(ARG_OF_A_NUMBER "take a votive::Pair")
votive_expect_compile_error(EXACT_ACCUMULATOR "votive::ScatterTable")
votive_expect_compile_error(EXACT_BLOCK_ATOMICS "votive::ScatterTable")
votive_expect_compile_error(EXACT_INTEGERS "Sum is exact on integers")
votive_expect_compile_error(FUNCTOR_WITHOUT_IDENTITY "pass its identity after it")
votive_expect_compile_error(FUNCTOR_IN_PLACE "returns the new value")
votive_expect_compile_error(HOST_FUNCTOR_WITHOUT_IDENTITY "pass its identity after it")
votive_expect_compile_error(CHANGE_OF_SIGN "or a change of sign")
votive_expect_compile_error(PACKED_STRUCT "take no packed struct")
