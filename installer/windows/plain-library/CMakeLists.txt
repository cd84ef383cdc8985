# Builds a static C library that has no CMake files of its own. Paths and patterns start at FOLDER.
cmake_minimum_required(VERSION 4.4)
project(PlainLibrary LANGUAGES C)

foreach(list SOURCES HEADERS INCLUDES)
    list(TRANSFORM ${list} PREPEND ${FOLDER}/)
    file(GLOB ${list} ${${list}})
endforeach()

add_library(${NAME} STATIC ${SOURCES})
target_include_directories(${NAME} PRIVATE ${FOLDER} ${INCLUDES} ${CMAKE_INSTALL_PREFIX}/include)
target_compile_definitions(${NAME} PRIVATE ${DEFINES})
set_target_properties(${NAME} PROPERTIES C_STANDARD 17)

install(TARGETS ${NAME})
install(FILES ${HEADERS} DESTINATION include/${HEADER_FOLDER})
