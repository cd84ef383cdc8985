pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(readers REQUIRED IMPORTED_TARGET libarchive libisal libhwy simdjson nlohmann_json)
# liborcus is linked statically: of its parts only the xlsx reader is then loaded at each start, and not its formula engine.
pkg_search_module(orcus REQUIRED liborcus-0.17)
find_package(ZLIB REQUIRED)
add_library(orcus INTERFACE)
target_include_directories(orcus SYSTEM INTERFACE ${orcus_INCLUDE_DIRS})
foreach(part orcus-spreadsheet-model-0.17 orcus-0.17 orcus-parser-0.17 boost_filesystem)
    find_library(${part}_ARCHIVE NAMES lib${part}.a HINTS ${orcus_LIBRARY_DIRS} REQUIRED)
    target_link_libraries(orcus INTERFACE ${${part}_ARCHIVE})
endforeach()

set(HEADROOM_TRACE_LIBRARIES PkgConfig::zstd PkgConfig::readers orcus ZLIB::ZLIB)

# This file includes itself once for each instruction set.
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/text/marks.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
