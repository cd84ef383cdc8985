#pragma once

#include "core/placement/place.h"

namespace headroom::placement {

Plan replayedPlan(const Problem& problem, const Progress& progress);

} // namespace headroom::placement
