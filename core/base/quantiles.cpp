#include "core/base/quantiles.h"

#include <algorithm>
#include <limits>

namespace headroom {
namespace {

// An insertion sort without a branch on the values, which makes it several times as fast on a few random ones.
void sortFew(std::span<double> values)
{
    for (std::size_t next = 1; next < values.size(); ++next) {
        double carried = values[next];
        for (double& sorted : values.first(next)) {
            const double lower = std::min(sorted, carried);
            carried = std::max(carried, sorted);
            sorted = lower;
        }
        values[next] = carried;
    }
}

} // namespace

double quantile(std::span<double> values, double share)
{
    if (values.empty())
        return std::numeric_limits<double>::quiet_NaN();
    const auto rank = std::min(static_cast<std::size_t>(share * static_cast<double>(values.size())), values.size() - 1);
    if (values.size() <= 24)
        sortFew(values);
    else
        std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank));
    return values[rank];
}

double median(std::span<double> values)
{
    const double upper = quantile(values, 0.5);
    if (values.empty() || values.size() % 2 == 1)
        return upper;
    return (upper + std::ranges::max(values.first(values.size() / 2))) / 2;
}

Nanos lowerMedian(std::span<Nanos> durations)
{
    if (durations.empty())
        return 0;
    const auto middle = durations.begin() + (std::ssize(durations) - 1) / 2;
    std::ranges::nth_element(durations, middle);
    return *middle;
}

} // namespace headroom
