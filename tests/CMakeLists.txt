set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

headroom_precompiled(core_tests HEADERS <QTest> LINKS Qt6::Test)
headroom_precompiled(widget_tests HEADERS ${HEADROOM_WIDGET_HEADERS} <QTest> LINKS Qt6::Widgets Qt6::Test)

headroom_library(support USES base)
set_property(SOURCE support/files.cpp PROPERTY COMPILE_DEFINITIONS HEADROOM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_custom_target(core_tests)

# The tests' own code takes longer to optimize than to run. Its precompiled headers must be built alike.
set(quick_to_compile $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:-Og>)
target_compile_options(pch_core_tests PRIVATE ${quick_to_compile})
target_compile_options(pch_widget_tests PRIVATE ${quick_to_compile})

# headroom_tests(FOLDER [WIDGETS] USES library... [NEEDS program...]) makes a test program of each FOLDER/*_test.cpp.
# The folder's other sources are fixtures and oracles that those programs share.
function(headroom_tests folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "WIDGETS" "" "USES;NEEDS")
    list(TRANSFORM arg_USES PREPEND headroom_)
    set(kind core)
    if(arg_WIDGETS)
        set(kind widget)
    endif()

    headroom_sources(fixtures GLOB ${folder}/*.cpp)
    list(FILTER fixtures EXCLUDE REGEX "_test\\.cpp$")
    add_library(${folder}_fixtures STATIC ${fixtures} ${PROJECT_BINARY_DIR}/empty.cpp)
    target_link_libraries(${folder}_fixtures PUBLIC headroom_support Qt6::Test ${arg_USES})
    target_compile_options(${folder}_fixtures PRIVATE ${quick_to_compile})
    target_precompile_headers(${folder}_fixtures REUSE_FROM pch_${kind}_tests)

    headroom_sources(sources GLOB ${folder}/*_test.cpp)
    foreach(source ${sources})
        cmake_path(GET source STEM name)
        add_executable(${name} ${source})
        set_target_properties(${name} PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF)
        target_link_libraries(${name} PRIVATE ${folder}_fixtures)
        target_precompile_headers(${name} REUSE_FROM pch_${kind}_tests)
        target_compile_options(${name} PRIVATE ${quick_to_compile})
        if(arg_NEEDS)
            add_dependencies(${name} ${arg_NEEDS})
        endif()
        add_test(NAME ${name} COMMAND ${name})
        set_tests_properties(${name} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen TIMEOUT 600)
        if(NOT arg_WIDGETS AND NOT arg_NEEDS)
            set_tests_properties(${name} PROPERTIES LABELS core)
            add_dependencies(core_tests ${name})
        endif()
    endforeach()
endfunction()

foreach(part base trace scenario report curve placement autoscale consolidation health auction budget study store)
    headroom_tests(${part} USES ${part})
endforeach()

# These call programs of Linux.
if(WIN32)
    return()
endif()
headroom_tests(pdf WIDGETS USES pdf)
headroom_tests(window WIDGETS USES window)
headroom_tests(cli USES store NEEDS headroom-cli)

add_subdirectory(bench)
add_subdirectory(fuzz)
