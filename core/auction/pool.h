#pragma once

#include "core/auction/bid.h"

#include <functional>
#include <optional>

namespace headroom::auction {

// A class of servers that stand by until their units are sold.
struct SpareClass {
    double units = 0; // of one server
    // What one server adds to the site's draw, beyond standby, at a load from 0 to 1.
    std::function<double(double load)> extraKw;
    double wakeS = 0; // at full power
};

// The capacity from one moment until the next step.
struct PoolStep {
    Nanos from = -horizon;
    double units = 0;
    std::vector<int> servers; // idle, for each of Pool::fleet
};

// What is for sale, and what selling it costs.
struct Pool {
    std::vector<PoolStep> steps;       // the first is from -horizon, and the last holds for good
    std::vector<SpareClass> fleet;     // in the order that they are woken; empty for a fixed pool or unknown power
    std::optional<double> runningCost; // of a unit-hour on a full server
    std::optional<double> perKwh;

    double peakUnits() const;
    // The index of the step that holds at a time.
    std::size_t stepAt(Nanos time) const;
    double unitHours(TimeRange period) const;
};

Pool fixedPool(double units, std::optional<double> runningCost = {});

} // namespace headroom::auction
