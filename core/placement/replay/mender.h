#pragma once

#include "core/placement/replay/pressure.h"
#include "core/placement/replay/replay_judge.h"

namespace headroom::placement {

struct Mended {
    Packing packing;               // every server passes every replay
    std::vector<Unplaced> evicted; // pinned tenants that had to go
};

// Moves the tenants that are most to blame for each miss to other servers, as their replays allow. With `mayOpen`,
// those that no server takes get a new one; without, it gives up and returns nothing.
std::optional<Mended> mend(const Fleet& fleet, ReplayJudge& judge, const Pressure& pressure, Packing packing,
                           bool mayOpen, const Progress& progress);

} // namespace headroom::placement
