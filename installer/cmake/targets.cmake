# Compiler settings, precompiled headers and the one way to declare a library.

add_library(headroom_options INTERFACE)
target_include_directories(headroom_options INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(headroom_options INTERFACE Qt6::Core Threads::Threads)
# What a later Qt deprecates has no replacement in the oldest that is supported.
target_compile_definitions(headroom_options INTERFACE QT_WARN_DEPRECATED_UP_TO=0x060400)
if(NOT MSVC)
    # No fused multiply-add, so that a seed gives the same result on every processor.
    target_compile_options(headroom_options INTERFACE
        -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual -Wold-style-cast -Wfloat-conversion
        -Wno-missing-field-initializers -ffp-contract=off)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # g++ raises this inside its own standard library.
    target_compile_options(headroom_options INTERFACE -Wno-maybe-uninitialized)
    # This takes the sources of a unity build for headers.
    target_compile_options(headroom_options INTERFACE -Wno-subobject-linkage)
endif()

# headroom_sources(VARIABLE GLOB|GLOB_RECURSE PATTERN...) finds files, but not the other system's:
# those named like system_linux.cpp or files_windows_test.cpp.
function(headroom_sources variable search)
    file(${search} found CONFIGURE_DEPENDS ${ARGN})
    if(WIN32)
        list(FILTER found EXCLUDE REGEX "_linux(_test)?\\.cpp$")
    else()
        list(FILTER found EXCLUDE REGEX "_windows(_test)?\\.cpp$")
    endif()
    set(${variable} ${found} PARENT_SCOPE)
    # The macros of <windows.h> must not reach other files.
    list(FILTER found INCLUDE REGEX "_windows\\.cpp$")
    set_property(SOURCE ${found} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

set(HEADROOM_CORE_HEADERS
    <algorithm> <array> <cmath> <functional> <map> <memory> <mutex> <numeric> <optional> <random> <ranges> <span>
    <unordered_map> <variant> <vector>
    <QCoreApplication> <QDateTime> <QDir> <QHash> <QJsonArray> <QJsonObject> <QMap> <QStringList>)
set(HEADROOM_WIDGET_HEADERS
    <QApplication> <QBoxLayout> <QComboBox> <QDialog> <QLabel> <QLineEdit> <QMenu> <QPainter> <QPushButton> <QTableView>)

# headroom_precompiled(NAME HEADERS ... LINKS ...) declares headers that several targets share.
function(headroom_precompiled name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;LINKS")
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "// CMake wants a source for every target.\n")
    add_library(pch_${name} OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
    set_target_properties(pch_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    target_link_libraries(pch_${name} PRIVATE headroom_options ${arg_LINKS})
    target_precompile_headers(pch_${name} PRIVATE ${HEADROOM_CORE_HEADERS} ${arg_HEADERS})
endfunction()

headroom_precompiled(core)
headroom_precompiled(widgets HEADERS ${HEADROOM_WIDGET_HEADERS} LINKS Qt6::Widgets)

# headroom_library(FOLDER [WIDGETS] [USES library...] [LINKS outside-library...]) makes headroom_FOLDER from all sources
# under the folder. USES names the only parts of Headroom that it may call.
function(headroom_library folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "WIDGETS" "" "USES;LINKS")
    set(target headroom_${folder})
    headroom_sources(sources GLOB_RECURSE ${folder}/*.cpp ${folder}/*.h)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(${target} STATIC ${sources} ${PROJECT_BINARY_DIR}/empty.cpp)
    list(TRANSFORM arg_USES PREPEND headroom_)
    target_link_libraries(${target} PUBLIC headroom_options ${arg_USES} PRIVATE ${arg_LINKS})
    if(arg_WIDGETS)
        target_link_libraries(${target} PUBLIC Qt6::Widgets)
        set_target_properties(${target} PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF)
        # Without this, moc would not notice a header that the glob has newly found.
        file(REMOVE ${CMAKE_CURRENT_BINARY_DIR}/${target}_autogen/timestamp)
        target_precompile_headers(${target} REUSE_FROM pch_widgets)
    else()
        target_precompile_headers(${target} REUSE_FROM pch_core)
    endif()
endfunction()
