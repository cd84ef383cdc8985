#pragma once

#include "views/charts/plot.h"

namespace headroom {

// What Headroom adds to QCustomPlot. The plot owns each.
void addHeadingTo(Plot& plot);
void addTilesTo(Plot& plot);
QSharedPointer<QCPAxisTicker> makeTicker(const QCPAxis& drawn, const Axis& axis);

} // namespace headroom
