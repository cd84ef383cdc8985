#pragma once

#include "core/placement/place.h"

namespace headroom::placement {

Plan guaranteedPlan(const Problem& problem, CurveCache& curves, const Progress& progress, const PlanListener& found);

} // namespace headroom::placement
