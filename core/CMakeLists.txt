pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy)
include(trace/libraries.cmake)

find_library(XLSXWRITER_LIBRARY xlsxwriter REQUIRED)
find_path(LPSOLVE_INCLUDE_DIR lpsolve/lp_lib.h REQUIRED)
find_library(LPSOLVE_LIBRARY NAMES lpsolve55_pic lpsolve55 REQUIRED)
find_library(COLAMD_LIBRARY colamd REQUIRED)
add_library(lp_solve INTERFACE)
target_include_directories(lp_solve SYSTEM INTERFACE ${LPSOLVE_INCLUDE_DIR})
target_link_libraries(lp_solve INTERFACE ${LPSOLVE_LIBRARY} ${COLAMD_LIBRARY} ${CMAKE_DL_LIBS})

headroom_library(base LINKS lp_solve)
headroom_library(trace USES base LINKS ${HEADROOM_TRACE_LIBRARIES})
headroom_library(scenario USES trace)
headroom_library(report USES base LINKS ${XLSXWRITER_LIBRARY})
headroom_library(curve USES scenario LINKS PkgConfig::highway)
headroom_library(placement USES curve report)
headroom_library(autoscale USES scenario report)
headroom_library(health USES scenario report)
headroom_library(auction USES scenario report)
headroom_library(consolidation USES scenario report LINKS PkgConfig::highway)
headroom_library(budget USES consolidation placement autoscale LINKS Eigen3::Eigen)
headroom_library(inspection USES curve report)
headroom_library(study USES budget consolidation health auction inspection)
headroom_library(store USES scenario report LINKS Qt6::Sql PkgConfig::zstd)
headroom_library(editing USES store)

# These include themselves once for each instruction set.
set_source_files_properties(trace/text/marks.cpp trace/text/digit_columns.cpp trace/number_packing.cpp
    curve/run_ends.cpp curve/run_replay.cpp consolidation/vector_loops.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS HWY_DISABLED_TARGETS=HWY_SSE4)
# lp_solve's header defines hundreds of macros, and on Windows brings in <windows.h>.
set_property(SOURCE base/linear_program.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
set_property(SOURCE base/version.cpp PROPERTY COMPILE_DEFINITIONS HEADROOM_VERSION="${PROJECT_VERSION}")
