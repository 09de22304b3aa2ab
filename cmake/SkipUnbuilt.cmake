# Stands for the CUDA tests where they were not built. It is skipped, or fails if they are required.

if("$ENV{VOTIVE_REQUIRE_GPU}" STREQUAL "1")
  message(FATAL_ERROR "VOTIVE_REQUIRE_GPU is 1. ${ADVICE}")
endif()
message(FATAL_ERROR "Skipped: ${ADVICE}")
