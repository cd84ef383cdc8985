# Builds for 64-bit Windows with the compiler and the libraries in the cache that build-libraries fills.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)

set(tools ${HEADROOM_WINDOWS_CACHE}/compiler/usr/bin/x86_64-w64-mingw32ucrt)
set(CMAKE_C_COMPILER ${tools}-gcc)
set(CMAKE_CXX_COMPILER ${tools}-g++)
set(CMAKE_RC_COMPILER ${tools}-windres)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES HEADROOM_WINDOWS_CACHE)

# On Windows, GCC spills AVX registers as if the stack were aligned for them, which it is not (GCC bug 54412).
set(CMAKE_C_FLAGS_INIT -Wa,-muse-unaligned-vector-move)
set(CMAKE_CXX_FLAGS_INIT ${CMAKE_C_FLAGS_INIT})

# Each thread gets as much stack as on Linux.
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,--stack,8388608)

set(HEADROOM_WINDOWS_PREFIX ${HEADROOM_WINDOWS_CACHE}/prefix)
set(CMAKE_FIND_ROOT_PATH ${HEADROOM_WINDOWS_PREFIX})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(ENV{PKG_CONFIG_LIBDIR} ${HEADROOM_WINDOWS_PREFIX}/lib/pkgconfig:${HEADROOM_WINDOWS_PREFIX}/share/pkgconfig)

# Debian's own moc and rcc serve, as they are of the same version as the Qt that is built.
set(QT_HOST_PATH /usr CACHE PATH "")
set(QT_HOST_PATH_CMAKE_DIR /usr/lib/x86_64-linux-gnu/cmake CACHE PATH "")
