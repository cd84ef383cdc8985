headroom_library(cli WIDGETS USES study store pdf)
headroom_library(window WIDGETS USES pages)

add_executable(headroom-cli cli/main.cpp)
target_link_libraries(headroom-cli PRIVATE headroom_cli)
target_precompile_headers(headroom-cli REUSE_FROM pch_widgets)
