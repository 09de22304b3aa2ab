votive_add_tests(runtime SOURCES
  runtime_test.cu)

votive_expect_compile_error(MISSING_ARGUMENT "one argument for each parameter")
votive_expect_compile_error(OWNER_AS_ARGUMENT "must convert to its parameter")
votive_expect_compile_error(FLOAT_GRID "counted in integers")
