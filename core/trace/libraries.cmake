pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(readers REQUIRED IMPORTED_TARGET libarchive libisal libhwy simdjson)
set(HEADROOM_TRACE_LIBRARIES PkgConfig::zstd PkgConfig::readers)

# This file includes itself once for each instruction set.
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/text/marks.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
