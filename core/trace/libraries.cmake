pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(readers REQUIRED IMPORTED_TARGET libarchive libisal simdjson nlohmann_json)
# liborcus is linked statically: of its parts only the xlsx reader is then loaded at each start, and not its formula engine.
pkg_search_module(orcus REQUIRED liborcus-0.17)
find_package(ZLIB REQUIRED)
add_library(orcus INTERFACE)
target_include_directories(orcus SYSTEM INTERFACE ${orcus_INCLUDE_DIRS})
foreach(part orcus-spreadsheet-model-0.17 orcus-0.17 orcus-parser-0.17 boost_filesystem)
    find_library(${part}_ARCHIVE NAMES lib${part}.a HINTS ${orcus_LIBRARY_DIRS} REQUIRED)
    target_link_libraries(orcus INTERFACE ${${part}_ARCHIVE})
endforeach()

set(HEADROOM_TRACE_LIBRARIES PkgConfig::zstd PkgConfig::readers PkgConfig::highway orcus ZLIB::ZLIB)
