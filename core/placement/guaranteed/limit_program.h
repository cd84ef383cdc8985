#pragma once

#include "core/placement/guaranteed/rows.h"

namespace headroom::placement {

enum class LimitGoal {
    MostRoom,  // the least load
    LeastRates // the least sum of rates that fits, as WorkloadCompactor has it
};

// Chooses the limits of a server's tenants together, with lp_solve. They come by tenant, then by stage. Nothing if the
// solver failed or, for LeastRates, the server does not fit.
std::optional<std::vector<Limit>> solveLimits(Footprints tenants, RowForm form, LimitGoal goal,
                                              const Progress& progress = {});

} // namespace headroom::placement
