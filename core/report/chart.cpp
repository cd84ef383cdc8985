#include "core/report/chart.h"

#include <algorithm>
#include <cmath>

namespace headroom {

Layer thinned(Layer layer, qsizetype buckets)
{
    if (layer.x.size() <= 2 * buckets)
        return layer;
    const QList<double> x = std::exchange(layer.x, {});
    const QList<double> y = std::exchange(layer.y, {});
    const double width = (x.back() - x.front()) / static_cast<double>(buckets);

    for (qsizetype from = 0, to = 0; from < x.size(); from = to) {
        qsizetype lowest = from;
        qsizetype highest = from;
        qsizetype gap = from;
        for (to = from + 1; to < x.size() && x[to] <= x[from] + width; ++to) {
            if (std::isnan(y[to]))
                gap = to;
            lowest = y[to] < y[lowest] || std::isnan(y[lowest]) ? to : lowest;
            highest = y[to] > y[highest] || std::isnan(y[highest]) ? to : highest;
        }
        // The last point is kept too, since a step holds its value from there.
        std::array kept{from == 0 ? from : lowest, lowest, highest, std::isnan(y[gap]) ? gap : lowest, to - 1};
        std::ranges::sort(kept);
        for (const qsizetype i : std::ranges::subrange(kept.begin(), std::unique(kept.begin(), kept.end()))) {
            layer.x << x[i];
            layer.y << y[i];
        }
    }
    return layer;
}

} // namespace headroom
