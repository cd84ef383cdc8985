cmake_minimum_required(VERSION 4.4)
project(Headroom VERSION 1.4.0 LANGUAGES CXX DESCRIPTION "Capacity planning from recorded traces")

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
    message(FATAL_ERROR "Headroom needs GCC 16, not ${CMAKE_CXX_COMPILER_VERSION}. See docs/install.md.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

option(HEADROOM_TESTS "Build the tests" ON)
option(HEADROOM_FUZZ "Build the libFuzzer targets (needs clang)" OFF)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core Sql Widgets PrintSupport Test)
find_package(QCustomPlotQt6 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)

include(GNUInstallDirs)
include(installer/cmake/targets.cmake)

add_subdirectory(core)
add_subdirectory(views)
add_subdirectory(app)
add_subdirectory(sample-traces)
if(HEADROOM_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
include(installer/cmake/package.cmake)
