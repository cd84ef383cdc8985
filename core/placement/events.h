#pragma once

#include "core/placement/place.h"

namespace headroom::placement {

// The state after one arrival or departure.
struct Step {
    std::size_t tenant = 0;
    bool arrives = true;
    std::optional<Server> server; // that it joined or left, with its limits solved anew; nothing if it fits nowhere
    int servers = 0;              // in use
    int placed = 0;
    int unplaced = 0;
};

struct History {
    LimitRule limits = LimitRule::Optimal;
    Step start; // of those that were there before the first event; only its counts are set
    std::vector<Step> steps;
    std::vector<Unplaced> refused; // each tenant once
};

// Follows settings.events under a guarantee. An arrival goes to the first server that takes it, and nothing is moved.
// A tenant whose first event is not an arrival is there from the start. Throws an Error that names a wrong event.
History followEvents(const Problem& problem, CurveCache& curves, const Progress& progress = {});

} // namespace headroom::placement
