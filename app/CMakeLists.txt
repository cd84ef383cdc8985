headroom_library(cli WIDGETS USES study store pdf)
headroom_library(window WIDGETS USES pages)
