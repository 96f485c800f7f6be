# What `cmake --install` and the Debian package hold. The web app and the examples are in the binary.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Lavex)
set_target_properties(lavex_engine PROPERTIES EXPORT_NAME engine)
install(TARGETS lavex_engine EXPORT Lavex INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/lavex)
install(EXPORT Lavex NAMESPACE Lavex:: FILE LavexTargets.cmake DESTINATION ${package_folder})
install(DIRECTORY engine DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/lavex FILES_MATCHING PATTERN *.h)
write_basic_package_version_file(LavexConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/LavexConfig.cmake ${PROJECT_BINARY_DIR}/LavexConfigVersion.cmake
        DESTINATION ${package_folder})

set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/lavex)
install(FILES LICENSE DESTINATION ${doc_folder} RENAME copyright)
if(LAVEX_ENGINE_ONLY)
  return()
endif()

install(TARGETS lavex lavex-learn)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION ${doc_folder})
install(DIRECTORY docs examples DESTINATION ${doc_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME lavex)
set(CPACK_PACKAGE_CONTACT "The Lavex project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "exchange for latent-variable prediction markets")
set(CPACK_PACKAGE_DESCRIPTION
    "The server with its web app, the command line, and the engine as a C++ library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION web)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libfmt-dev, libhwy-dev, libicu-dev")
include(CPack)
