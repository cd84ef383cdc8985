# What `cmake --install` puts where, and the packages of the same files.

set(resources ${PROJECT_SOURCE_DIR}/resources)
set(CMAKE_INSTALL_DOCDIR ${CMAKE_INSTALL_DATADIR}/doc/headroom)

# The programs look for the samples at ../share/headroom/samples, so these two places are fixed.
install(TARGETS headroom headroom-cli DESTINATION bin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/sample-traces/ DESTINATION share/headroom/samples
    PATTERN generator EXCLUDE PATTERN CMakeLists.txt EXCLUDE)

install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md ${PROJECT_SOURCE_DIR}/LICENSE
    DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_PACKAGE_NAME headroom)
set(CPACK_PACKAGE_CONTACT "The Headroom project")
set(CPACK_PACKAGE_DESCRIPTION
    "Headroom turns VM inventories, request traces, load series, telemetry and job
logs into a server count, an energy saving and a purchase plan. It works
offline, as a desktop application and on the command line.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

if(WIN32)
    include(installer/cmake/package_windows.cmake)
else()
    include(installer/cmake/package_linux.cmake)
endif()
include(CPack)
