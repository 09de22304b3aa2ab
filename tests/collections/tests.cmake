votive_add_tests(collections LOCK_STEP SOURCES
  containers_test.cu
  job_pool_test.cu
  nan_order_test.cu)

votive_expect_compile_error(COLLECTION_OF_OWNERS "elements must be trivially copyable")
votive_expect_compile_error(WORK_WITH_RESULT "returns nothing, or a JobStatus")
