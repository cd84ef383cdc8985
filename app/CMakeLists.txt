headroom_library(cli WIDGETS USES study store pdf)
headroom_library(window WIDGETS USES pages)

add_executable(headroom-cli cli/main.cpp)
target_link_libraries(headroom-cli PRIVATE headroom_cli)
target_precompile_headers(headroom-cli REUSE_FROM pch_widgets)

set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(headroom_window resources PREFIX / BASE ${resources}
    FILES ${resources}/server-catalog.json ${resources}/icons/headroom-256.png)
add_executable(headroom window/main.cpp)
target_link_libraries(headroom PRIVATE headroom_window)
target_precompile_headers(headroom REUSE_FROM pch_widgets)
