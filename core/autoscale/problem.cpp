#include "core/autoscale/problem.h"

#include <algorithm>

namespace headroom::autoscale {

std::vector<double> totalDemand(const Problem& problem)
{
    std::vector<double> total(problem.intervals);
    for (const Application& application : problem.applications)
        for (std::size_t i = 0; i < application.demand.size(); ++i)
            total[application.first + i] += application.demand[i];
    return total;
}

bool knowsPower(const Problem& problem)
{
    return std::ranges::none_of(problem.pools, [](const Pool& pool) { return pool.power.watts.empty(); });
}

} // namespace headroom::autoscale
