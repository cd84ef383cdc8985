#pragma once

#include "core/autoscale/problem.h"

namespace headroom::autoscale::fixtures {

// The paper's blade: 100 units, 130 W idle, 205 W full and 20 W in standby.
Pool blades(std::optional<int> count, int serverSlots);

// Applications "app0", "app1"... with this demand in intervals of 300 s, planned exactly: a perfect forecast, full
// servers and whole units.
Problem exactProblem(std::vector<Pool> pools, const std::vector<std::vector<double>>& demandByApp);

// The paper's experiment: as many applications as blades, with uniform random weights, each within 20% of its base.
struct Protocol {
    int size = 1000;
    int serverSlots = 8;
    double demandRatio = 0.7; // of the fleet's capacity
    std::size_t intervals = 50;
    bool halving = false; // the total falls evenly to half, and returns
    std::uint64_t seed = 1;
};

Problem protocolProblem(const Protocol& protocol);

// A small problem with anything in it: several pools, too few servers or slots, jumps, zeros, arrivals and departures.
Problem arbitraryProblem(std::uint64_t seed);

std::vector<std::size_t> everyInterval(const Problem& problem);

} // namespace headroom::autoscale::fixtures
