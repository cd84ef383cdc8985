#include "core/trace/series.h"

#include "core/base/quantiles.h"

#include <algorithm>

namespace headroom {
namespace {

constexpr double stepsInGap = 5;

bool gapFollows(const Series& series, std::size_t sample, Nanos step)
{
    return sample + 1 < series.time.size() &&
           static_cast<double>(series.time[sample + 1] - series.time[sample]) > stepsInGap * static_cast<double>(step);
}

} // namespace

Nanos medianStep(const Series& series)
{
    if (series.time.size() < 2)
        return 0;
    std::vector<Nanos> steps(series.time.size() - 1);
    for (std::size_t i = 0; i < steps.size(); ++i)
        steps[i] = series.time[i + 1] - series.time[i];
    return lowerMedian(steps);
}

Nanos heldFor(const Series& series, std::size_t sample, Nanos step)
{
    if (sample + 1 == series.time.size() || gapFollows(series, sample, step))
        return step;
    return series.time[sample + 1] - series.time[sample];
}

SeriesSummary summarize(const Series& series)
{
    if (series.time.empty())
        return {};
    const double peak = std::ranges::max(series.value);
    const Nanos step = medianStep(series);
    if (step == 0)
        return {.mean = peak, .peak = peak};
    double area = 0;
    Nanos covered = 0;
    int gaps = 0;
    for (std::size_t i = 0; i < series.time.size(); ++i) {
        const Nanos held = heldFor(series, i, step);
        area += series.value[i] * toSeconds(held);
        covered += held;
        gaps += gapFollows(series, i, step);
    }
    const Nanos span = series.time.back() - series.time.front() + step;
    return {.mean = area / toSeconds(covered),
            .peak = peak,
            .coverage = static_cast<double>(covered) / static_cast<double>(span),
            .gaps = gaps};
}

} // namespace headroom
