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

std::vector<double> resamplePeaks(const Series& series, Nanos from, Nanos step, std::size_t count)
{
    std::vector<double> peaks(count, std::numeric_limits<double>::quiet_NaN());
    if (step <= 0)
        return peaks;
    const Nanos usual = medianStep(series);
    const auto later = std::ranges::upper_bound(series.time, from) - series.time.begin();
    for (std::size_t i = std::max<std::ptrdiff_t>(later - 1, 0); i < series.time.size(); ++i) {
        const Nanos start = series.time[i] - from;
        const Nanos lastMoment = start + std::max<Nanos>(heldFor(series, i, usual), 1) - 1;
        auto interval = static_cast<std::size_t>(std::max<Nanos>(start, 0) / step);
        if (interval >= count)
            break;
        for (; interval < count && static_cast<Nanos>(interval) * step <= lastMoment; ++interval) {
            if (!(peaks[interval] >= series.value[i]))
                peaks[interval] = series.value[i];
        }
    }
    return peaks;
}

} // namespace headroom
