#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace headroom::placement {

// The priority levels of some tenants: their distinct SLOs, from the tightest.
template <class Items, class SloOf>
std::vector<double> distinctSlos(const Items& items, SloOf sloOf)
{
    std::vector<double> slos;
    slos.reserve(std::size(items));
    for (const auto& item : items)
        slos.push_back(std::invoke(sloOf, item));
    std::ranges::sort(slos);
    slos.erase(std::unique(slos.begin(), slos.end()), slos.end());
    return slos;
}

// The first level that is at least as loose as an SLO.
inline std::size_t levelOf(const std::vector<double>& slos, double sloS)
{
    return std::ranges::lower_bound(slos, sloS) - slos.begin();
}

// At most `most` of the levels, evenly spaced, with the loosest among them.
inline std::vector<double> coarsened(const std::vector<double>& slos, std::size_t most)
{
    std::vector<double> kept(std::min(most, slos.size()));
    for (std::size_t index = 0; index < kept.size(); ++index)
        kept[index] = slos[((index + 1) * slos.size() - 1) / kept.size()];
    return kept;
}

} // namespace headroom::placement
