#pragma once

#include "core/placement/replay/replay.h"

namespace headroom::test {

// A workload in whole seconds, so that a simulator can step through them and no rounding hides a difference.
struct PlainFlow {
    struct Request {
        int time = 0;
        std::vector<int> work; // at each stage, at least 1
    };

    double slo = 0;
    std::vector<Request> requests;
    std::vector<placement::Limit> limits; // whole bursts, and rates that are powers of two
};

// For each flow, its latencies in rising order. Steps through every second, and shares no code with the product.
std::vector<std::vector<double>> plainReplay(const std::vector<PlainFlow>& flows, std::size_t stages,
                                             bool preemptive = false,
                                             placement::OverLimit overLimit = placement::OverLimit::Unlimited);

// The lowest of the sorted latencies that at least that percentage are no higher than.
double plainPercentile(const std::vector<double>& latencies, double percentile);

} // namespace headroom::test
