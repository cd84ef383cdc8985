#pragma once

#include "core/placement/guaranteed/footprint.h"

namespace headroom::placement {

// A server fits if limits can be chosen that keep these rows at or under 1. With B the bursts at all stages of the
// tenants whose SLO is at most S, L the largest request at each stage (unless pre-emptive), and R the rates at one
// stage of the tenants with a tighter SLO:
//
//     (B + L) / S + R      for each SLO S on the server, and each stage
//     R                    for each stage: the same row with an infinite S
//
// The server's load is the least that the largest row can be made. A price is a row's dual in that LP.
struct Price {
    double sloS = 0;
    std::size_t stage = 0;
    double share = 0; // a set of prices sums to 1
};

using Prices = std::vector<Price>;

// The least that a tenant can add to the priced sum of rows. Whatever the prices, a server's load is at least the sum
// of its tenants' weights, as long as each priced SLO is on it.
inline double weightOf(const Footprint& footprint, std::size_t stage, const Prices& prices)
{
    double perBurst = 0;
    double perRate = 0;
    for (const Price& price : prices) {
        perBurst += footprint.sloS <= price.sloS ? price.share / price.sloS : 0;
        perRate += footprint.sloS < price.sloS && price.stage == stage ? price.share : 0;
    }
    const std::vector<Limit>& corners = footprint.stages[stage].corners;
    const Limit& corner = corners[cheapestCorner(corners, perBurst, perRate)];
    return perBurst * corner.burstS + perRate * corner.rate;
}

inline double weightOf(const Footprint& footprint, const Prices& prices)
{
    double weight = 0;
    for (std::size_t stage = 0; stage < footprint.stages.size(); ++stage)
        weight += weightOf(footprint, stage, prices);
    return weight;
}

} // namespace headroom::placement
