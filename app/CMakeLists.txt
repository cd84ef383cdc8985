headroom_library(cli WIDGETS USES study store pdf)
headroom_library(window WIDGETS USES pages)

add_executable(headroom-cli cli/main.cpp)
target_link_libraries(headroom-cli PRIVATE headroom_cli)
target_precompile_headers(headroom-cli REUSE_FROM pch_widgets)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB embedded CONFIGURE_DEPENDS ${resources}/*.json ${resources}/icons/*-256.png)
qt_add_resources(headroom_window resources PREFIX / BASE ${resources} FILES ${embedded})
add_executable(headroom window/main.cpp)
target_link_libraries(headroom PRIVATE headroom_window)
target_precompile_headers(headroom REUSE_FROM pch_widgets)
