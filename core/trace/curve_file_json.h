#pragma once

#include "core/trace/curve_file.h"

#include <QJsonArray>
#include <QJsonObject>

namespace headroom {

// As curve files and the curve command give them.
QJsonObject toJson(const Curve& curve);
QJsonArray toJson(const std::vector<RecordedStageCurve>& stages);

} // namespace headroom
