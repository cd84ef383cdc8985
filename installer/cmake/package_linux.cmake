# What Linux adds to the installed files, and their Debian package.

set(icons ${CMAKE_INSTALL_DATADIR}/icons/hicolor)

# Debian's C++ runtime is older than the compiler's, so the programs carry their own.
set_target_properties(headroom headroom-cli PROPERTIES INSTALL_RPATH $ORIGIN/../lib/headroom)
foreach(library libstdc++.so.6 libgcc_s.so.1)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${library}
        OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
    file(REAL_PATH ${path} path)
    install(FILES ${path} DESTINATION lib/headroom RENAME ${library})
endforeach()

install(FILES ${resources}/headroom.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES ${resources}/headroom-mime.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages RENAME headroom.xml)
install(FILES ${resources}/org.headroom.Headroom.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
install(FILES ${resources}/icons/headroom.svg DESTINATION ${icons}/scalable/apps)
foreach(size 16 24 32 48 64 128 256)
    install(FILES ${resources}/icons/headroom-${size}.png DESTINATION ${icons}/${size}x${size}/apps RENAME headroom.png)
endforeach()

foreach(program headroom headroom-cli)
    set(page ${PROJECT_BINARY_DIR}/man/${program}.1)
    configure_file(${resources}/man/${program}.1.in ${page} @ONLY)
    execute_process(COMMAND gzip -9 --no-name --force ${page} COMMAND_ERROR_IS_FATAL ANY)
    install(FILES ${page}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endforeach()
install(FILES ${PROJECT_SOURCE_DIR}/installer/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})

# dpkg-shlibdeps finds what is linked; packages.txt names what is loaded later.
set(package_list ${PROJECT_SOURCE_DIR}/installer/packages.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${package_list})
file(STRINGS ${package_list} loaded_later REGEX "^[^# ]+ +run$")
list(TRANSFORM loaded_later REPLACE " .*" "")
list(JOIN loaded_later ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS qt6-wayland)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

set(CPACK_GENERATOR DEB)
