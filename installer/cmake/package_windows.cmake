# What Windows adds to the programs and the installed files, and their installer and zip.

enable_language(RC)
set(description_headroom Headroom) # Windows shows it as the program's name
set(description_headroom-cli "Headroom command line")
foreach(program headroom headroom-cli)
    set(description ${description_${program}})
    configure_file(${resources}/windows/program.rc.in ${program}.rc @ONLY)
    target_sources(${program} PRIVATE ${PROJECT_BINARY_DIR}/${program}.rc)
endforeach()
# No console. For that Qt defines a macro, which the precompiled headers lack.
set_target_properties(headroom PROPERTIES WIN32_EXECUTABLE ON DISABLE_PRECOMPILE_HEADERS ON)

install(DIRECTORY ${HEADROOM_WINDOWS_PREFIX}/bin/ DESTINATION bin FILES_MATCHING PATTERN *.dll PATTERN Qt6Test.dll EXCLUDE)
install(IMPORTED_RUNTIME_ARTIFACTS Qt6::QWindowsIntegrationPlugin DESTINATION bin/platforms)
install(IMPORTED_RUNTIME_ARTIFACTS Qt6::QSQLiteDriverPlugin DESTINATION bin/sqldrivers)
install(DIRECTORY ${HEADROOM_WINDOWS_PREFIX}/licenses DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR NSIS ZIP)
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/installer/windows/package_names.cmake)
# CPack's own NSIS script needs an administrator, so it is to find ours first.
set(CPACK_MODULE_PATH ${PROJECT_SOURCE_DIR}/installer/windows)
set(CPACK_PACKAGE_ICON ${resources}/windows/headroom.ico)
