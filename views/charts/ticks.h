#pragma once

#include "core/report/chart.h"

namespace headroom {

struct Ticks {
    QList<double> at;
    QStringList labels;
};

// About `most` round values from `low` to `high`, round in the unit that they are shown in.
Ticks ticksFor(const Axis& axis, double low, double high, int most);

} // namespace headroom
