# Each file in generator/ is a program that writes its traces into the folder given as its argument.
file(GLOB generators CONFIGURE_DEPENDS generator/*.cpp)
add_custom_target(regenerate-samples)
foreach(source ${generators})
    cmake_path(GET source STEM name)
    add_executable(generate-${name} EXCLUDE_FROM_ALL ${source})
    target_link_libraries(generate-${name} PRIVATE headroom_base)
    target_precompile_headers(generate-${name} REUSE_FROM pch_core)
    add_custom_command(TARGET regenerate-samples POST_BUILD COMMAND generate-${name} ${CMAKE_CURRENT_SOURCE_DIR})
    add_dependencies(regenerate-samples generate-${name})
endforeach()

# The programs look for the samples relative to themselves, in the build tree as when installed.
file(GLOB_RECURSE samples CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.json *.csv *.swf *.gz)
foreach(sample ${samples})
    configure_file(${sample} ${PROJECT_BINARY_DIR}/share/headroom/samples/${sample} COPYONLY)
endforeach()
