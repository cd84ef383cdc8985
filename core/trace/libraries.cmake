pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
set(HEADROOM_TRACE_LIBRARIES PkgConfig::zstd)
