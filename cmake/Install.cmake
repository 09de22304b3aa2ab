# The headers and a CMake package that holds no absolute path, and an archive of both.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

block()
  set(package ${CMAKE_INSTALL_DATADIR}/cmake/votive)

  set_target_properties(votive_sim PROPERTIES EXPORT_NAME sim)
  install(TARGETS votive votive_sim EXPORT votive INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  set_target_properties(votive_sim_cuda_headers PROPERTIES EXPORT_NAME sim_cuda_headers)
  install(TARGETS votive_sim_cuda_headers EXPORT votive
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/votive/sim/cuda_headers)
  install(EXPORT votive NAMESPACE votive:: FILE votive-targets.cmake DESTINATION ${package})
  install(DIRECTORY include/votive TYPE INCLUDE FILES_MATCHING PATTERN *.cuh PATTERN *.h)
  install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/votive)

  # Out of the build folder's top, where find_package would take them for a whole package.
  set(config ${PROJECT_BINARY_DIR}/package/votive-config)
  configure_file(cmake/votive-config.cmake.in ${config}.cmake @ONLY)
  write_basic_package_version_file(${config}-version.cmake
                                   COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
  install(FILES ${config}.cmake ${config}-version.cmake DESTINATION ${package})

  # A build has one CPack configuration, and it belongs to the top project.
  if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    set(CPACK_PACKAGE_FILE_NAME votive-${PROJECT_VERSION})
    set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
    set(CPACK_SOURCE_GENERATOR TGZ)
    string(REGEX REPLACE "[][+.*?()^$|]" "\\\\\\0" builds "${PROJECT_SOURCE_DIR}/build/;${PROJECT_BINARY_DIR}/")
    set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" ${builds})
    set(CPACK_VERBATIM_VARIABLES ON)
    include(CPack)
  endif()
endblock()
