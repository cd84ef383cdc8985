#include "core/auction/pool.h"

#include <algorithm>

namespace headroom::auction {

double Pool::peakUnits() const
{
    return std::ranges::max_element(steps, {}, &PoolStep::units)->units;
}

std::size_t Pool::stepAt(Nanos time) const
{
    return std::ranges::upper_bound(steps.begin() + 1, steps.end(), time, {}, &PoolStep::from) - steps.begin() - 1;
}

double Pool::unitHours(TimeRange period) const
{
    double sum = 0;
    for (std::size_t step = stepAt(period.from); step < steps.size() && steps[step].from < period.to; ++step) {
        const Nanos end = step + 1 < steps.size() ? std::min(steps[step + 1].from, period.to) : period.to;
        sum += steps[step].units * toHours(end - std::max(steps[step].from, period.from));
    }
    return sum;
}

Pool fixedPool(double units, std::optional<double> runningCost)
{
    return {.steps = {{.units = units}}, .runningCost = runningCost};
}

} // namespace headroom::auction
