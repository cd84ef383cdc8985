#pragma once

#include "core/autoscale/layout.h"
#include "core/autoscale/problem.h"

namespace headroom::autoscale {

constexpr int mostServers = 200'000;

// Turns servers and demand into the whole load units that a scaler works with.
class Sizing {
public:
    // Throws an Error if the load unit does not suit the servers.
    explicit Sizing(const Problem& problem);

    // The pools that have servers, those with the fewest watts for a unit of load first.
    const std::vector<Stock>& stocks() const { return m_stocks; }

    // What each application is to get in an interval. Applications beyond the fleet's slots are left out, smallest
    // first. Load beyond its units is cut from all in proportion, so that the real demand falls evenly on the servers.
    // Throws an Error if it takes more than mostServers.
    std::vector<Units> loads(std::size_t interval, const std::vector<double>& forecast, const Layout& layout) const;

    // No layout holds these loads on fewer servers.
    int lowerBound(const std::vector<Units>& loads) const;

private:
    std::vector<int> admitted(std::size_t interval, const std::vector<double>& forecast, const Layout& layout) const;

    const Problem& m_problem;
    double m_loadUnit = 0;
    std::vector<Stock> m_stocks;
    double m_fleetUnits = 0; // both are infinite if a pool has no count
    double m_fleetSlots = 0;
};

} // namespace headroom::autoscale
