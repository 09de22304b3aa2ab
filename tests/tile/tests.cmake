votive_add_tests(tile
  SOURCES
    tile_loader_test.cu
  SIM_SOURCES
    fenced_rows_test.cu
    model_test.cu)

votive_expect_compile_error(TILE_TOO_LARGE "no GPU gives a block more.*262144 <= 232448")
votive_expect_compile_error(TILE_OF_HIGHER_RANK "more dimensions than the grid")
votive_expect_compile_error(TILE_OF_OWNERS "cells must be trivially copyable")
votive_expect_compile_error(NEGATIVE_RADIUS "none is negative")
votive_expect_compile_error(MISSING_INDEX "one integer for each dimension")
votive_expect_compile_error(TILE_WITH_VALUE_AS_BORDER "A border is votive::border::constant")
