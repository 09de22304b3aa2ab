# The steps and checks that the ways of Consume.cmake share. All work in the folder `scratch`.

function(fail text)
  message(FATAL_ERROR "${text}\nThe files are in ${scratch}.")
endfunction()

# attempt(COMMAND...) sets `status` and `output`, and run(COMMAND...) also insists on success.
function(attempt)
  execute_process(COMMAND ${ARGV} WORKING_DIRECTORY ${scratch}
                  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  return(PROPAGATE status output)
endfunction()

function(run)
  attempt(${ARGV})
  if(NOT status EQUAL 0)
    string(JOIN " " command ${ARGV})
    fail("${command}: ${status}\n${output}")
  endif()
  return(PROPAGATE output)
endfunction()

# try_configure(SOURCE BUILD [VARIABLE=VALUE]...), where commas stand for a list's semicolons. It
# takes over what the suite's build detected about the compilers, which costs more than the rest.
function(try_configure source build)
  file(GLOB detected ${DETECTED}/CMake*.cmake)
  file(COPY ${detected} DESTINATION ${scratch}/${build}/CMakeFiles/${CMAKE_VERSION})
  file(WRITE ${scratch}/${build}.cmake "set(CMAKE_PLATFORM_INFO_INITIALIZED 1 CACHE INTERNAL \"\")\n")
  foreach(setting CMAKE_MAKE_PROGRAM=${MAKE} CMAKE_CUDA_ARCHITECTURES=${ARCHITECTURE} ${ARGN})
    string(REGEX MATCH "^([^=]+)=(.*)$" _ "${setting}")
    string(REPLACE "," ";" value "${CMAKE_MATCH_2}")
    file(APPEND ${scratch}/${build}.cmake "set(${CMAKE_MATCH_1} \"${value}\" CACHE STRING \"\")\n")
  endforeach()
  attempt(${CMAKE_COMMAND} -S ${source} -B ${build} -G ${GENERATOR} -C ${build}.cmake)
  return(PROPAGATE status output)
endfunction()

function(configure source)
  try_configure(${ARGV})
  if(NOT status EQUAL 0 OR output MATCHES "CMake Warning")
    fail("Configuring ${source} did not go cleanly:\n${output}")
  endif()
endfunction()

# expect_refusal(REQUEST PATTERN [VARIABLE=VALUE]...) of find_package in a C++ project.
function(expect_refusal request pattern)
  try_configure(project refused LANGUAGES=CXX REQUEST=${request} ${ARGN})
  string(REGEX REPLACE "[ \n]+" " " output "${output}")
  if(status EQUAL 0 OR NOT output MATCHES "${pattern}")
    fail("find_package(votive ${request}) should fail with \"${pattern}\":\n${output}")
  endif()
  file(REMOVE_RECURSE ${scratch}/refused)
endfunction()

# A package names nothing on the machine that made it.
function(expect_relocatable prefix)
  file(GLOB_RECURSE files ${scratch}/${prefix}/*.cmake)
  foreach(file IN LISTS files)
    file(STRINGS ${file} paths REGEX "^[^#]*[\" ;:]/[A-Za-z]")
    if(paths)
      fail("${file} has an absolute path: ${paths}")
    endif()
  endforeach()
endfunction()

# The project in `build` got the headers, C++17 and its backend from Votive, and nothing else.
function(expect_nothing_else)
  file(READ ${scratch}/build/compile_commands.json commands)
  string(JSON count LENGTH "${commands}")
  if(NOT count EQUAL 1)
    fail("The project has one source, and compiles ${count}.")
  endif()

  string(JSON command GET "${commands}" 0 command)
  separate_arguments(flags NATIVE_COMMAND "${command}")
  list(FILTER flags INCLUDE REGEX "^-")
  list(FILTER flags EXCLUDE REGEX "^(-I.*|-isystem.*|-std=(c|gnu)..17|-DVOTIVE_SIMULATOR|-pthread)$")
  list(FILTER flags EXCLUDE REGEX # CMake's own
       "^-([cox]|forward-unknown-to-host-compiler|ccbin=.*|-generate-code=.*|-options-file)$")
  if(flags)
    fail("The project was given the flags ${flags}.")
  endif()

  run(${CMAKE_CTEST_COMMAND} --test-dir build --show-only)
  if(NOT output MATCHES "Total Tests: 0")
    fail("The project was given tests:\n${output}")
  endif()

  set(unwanted "GTest|GOOGLETEST|CPACK_BINARY|VOTIVE_DOXYGEN")
  if(BACKEND STREQUAL "sim")
    string(APPEND unwanted "|CMAKE_CUDA_FLAGS") # which enabling the language would add
  endif()
  file(STRINGS ${scratch}/build/CMakeCache.txt entries REGEX "^[A-Z_]*(${unwanted})")
  if(entries)
    fail("The project's cache was given ${entries}.")
  endif()

  run(${CMAKE_COMMAND} --install build --prefix unasked)
  if(EXISTS ${scratch}/unasked OR EXISTS ${scratch}/build/CPackConfig.cmake)
    fail("The project was given install rules or a CPack configuration.")
  endif()
endfunction()

# build_project([VARIABLE=VALUE]...) leaves build/app.
function(build_project)
  configure(project build CMAKE_EXPORT_COMPILE_COMMANDS=ON ${ARGV})
  run(${CMAKE_COMMAND} --build build)
  expect_nothing_else()
endfunction()
