# Builds app.cu for BACKEND in a temporary folder, with Votive got by WAY, and runs it there. Leaves
# the program in KEEP. tests.cmake has the other arguments.
cmake_minimum_required(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/Steps.cmake)

file(REMOVE ${KEEP})
execute_process(COMMAND mktemp -d -t votive-consumer.XXXXXX OUTPUT_VARIABLE scratch
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
file(COPY ${CMAKE_CURRENT_LIST_DIR}/CMakeLists.txt ${CMAKE_CURRENT_LIST_DIR}/app.cu
     DESTINATION ${scratch}/project)
foreach(part CMakeLists.txt LICENSE benchmarks cmake examples include tests)
  file(COPY ${SOURCE}/${part} DESTINATION ${scratch}/votive NO_SOURCE_PERMISSIONS)
endforeach()

# The user's settings would pass for Votive's, and a hook's would send git to another repository.
foreach(variable CXXFLAGS CUDAFLAGS CMAKE_BUILD_TYPE CMAKE_COLOR_DIAGNOSTICS DESTDIR votive_ROOT
                 GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE)
  unset(ENV{${variable}})
endforeach()
set(ENV{GIT_CONFIG_GLOBAL} /dev/null)

# Each way to a target is tried by a project with one language, and for CUDA also with both.
# For the simulator, the second project takes CUDA's header names.
if(BACKEND STREQUAL "sim")
  set(one_language LANGUAGES=CXX)
  set(all_languages LANGUAGES=CXX CUDA_HEADERS=ON)
else()
  set(one_language LANGUAGES=CUDA)
  set(all_languages LANGUAGES=CXX,CUDA)
endif()

if(BACKEND STREQUAL "sim" AND WAY MATCHES "find_package|fetch_content|include_path")
  file(READ ${scratch}/project/app.cu app)
  string(REPLACE "<votive/cuda.cuh>" "<cuda_runtime.h>" app "${app}")
  file(WRITE ${scratch}/project/app.cu "${app}")
endif()

set(only_headers VOTIVE_BUILD_EXAMPLES=OFF VOTIVE_BUILD_TESTS=OFF)
string(REGEX MATCH "^[0-9]+\\.[0-9]+" release ${VERSION})

if(WAY STREQUAL "find_package")
  configure(votive packaging ${only_headers})
  run(${CMAKE_COMMAND} --install packaging --prefix ${scratch}/installed)
  file(RENAME ${scratch}/installed "${scratch}/moved here")
  file(REMOVE_RECURSE ${scratch}/votive ${scratch}/packaging)
  expect_relocatable("moved here")

  set(prefix "CMAKE_PREFIX_PATH=${scratch}/moved here")
  build_project(${all_languages} ${prefix} REQUEST=0.1) # the first release
  if(BACKEND STREQUAL "sim")
    expect_refusal(99 "compatible with requested version \"99\".*version: ${VERSION}" ${prefix})
    expect_refusal(COMPONENTS,gpu "no component gpu: there are cuda and sim" ${prefix})
    expect_refusal(COMPONENTS,cuda "needs a CUDA toolkit" ${prefix}
                   CMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON)
  else()
    # Without the language, only the package can bring the toolkit's headers and its runtime.
    cmake_path(GET NVCC PARENT_PATH toolkit)
    file(COPY ${CMAKE_CURRENT_LIST_DIR}/host_only DESTINATION ${scratch})
    configure(host_only host_build ${prefix} CUDAToolkit_ROOT=${toolkit}/..)
    run(${CMAKE_COMMAND} --build host_build)
    file(STRINGS ${scratch}/host_build/Static static REGEX "^libcudart\\.so")
    file(STRINGS ${scratch}/host_build/Shared shared REGEX "^libcudart\\.so")
    if(static OR NOT shared)
      fail("The programs in host_build should have the runtimes that they are named after.")
    endif()
  endif()
elseif(WAY STREQUAL "archive")
  configure(votive packaging ${only_headers} VOTIVE_USE_CUDA=OFF)
  run(${CMAKE_CPACK_COMMAND} --config packaging/CPackConfig.cmake -B packaging)
  run(${CMAKE_COMMAND} -E tar xf packaging/votive-${VERSION}.tar.gz)
  file(REMOVE_RECURSE ${scratch}/votive ${scratch}/packaging)
  expect_relocatable(votive-${VERSION})
  build_project(${one_language} CMAKE_PREFIX_PATH=${scratch}/votive-${VERSION}
                REQUEST=${release},COMPONENTS,${BACKEND})
elseif(WAY STREQUAL "fetch_content")
  set(git ${GIT} -C votive -c user.name=test -c user.email=)
  run(${git} init)
  run(${git} add .)
  run(${git} commit -m "The working tree")
  run(${git} tag release)
  build_project(${all_languages} REPOSITORY=file://${scratch}/votive)
elseif(WAY STREQUAL "add_subdirectory")
  build_project(${one_language} SUBDIRECTORY=${scratch}/votive)

  # A project that asks for the install rules gets them, and still no CPack.
  run(${CMAKE_COMMAND} -DVOTIVE_INSTALL=ON build)
  run(${CMAKE_COMMAND} --install build --prefix asked)
  if(NOT EXISTS ${scratch}/asked/share/cmake/votive/votive-config.cmake
     OR EXISTS ${scratch}/build/CPackConfig.cmake)
    fail("VOTIVE_INSTALL should add the package's install rules, and only those.")
  endif()
elseif(WAY STREQUAL "include_path")
  if(BACKEND STREQUAL "sim")
    set(compiler ${CXX} -pthread -DVOTIVE_SIMULATOR -I votive/include/votive/sim/cuda_headers -x c++)
  else()
    set(compiler ${NVCC} -ccbin ${CXX} -arch=sm_${ARCHITECTURE})
  endif()
  file(MAKE_DIRECTORY ${scratch}/build)
  run(${compiler} -std=c++17 -I votive/include project/app.cu -o build/app)
else()
  fail("There is no way ${WAY}.")
endif()

attempt(${scratch}/build/app)
if(NOT status EQUAL 0 AND NOT (BACKEND STREQUAL "cuda" AND status EQUAL 77))
  fail("The program ended with ${status}:\n${output}")
endif()
message(STATUS "${output}")

cmake_path(GET KEEP PARENT_PATH folder)
file(MAKE_DIRECTORY ${folder})
file(COPY_FILE ${scratch}/build/app ${KEEP})
file(REMOVE_RECURSE ${scratch})
