#pragma once

#include <QPoint>
#include <QString>

namespace headroom {

class Plot;

// The values under the pointer, as rich text in which users' names stay text. Empty if there are none.
QString hoverText(const Plot& plot, QPoint pointer);

} // namespace headroom
