#pragma once

#include "core/placement/packing/fleet.h"

namespace headroom::placement {

// An obstacle as a sentence.
QString explain(const Problem& problem, std::size_t serverClass, const Obstacle& obstacle);

// For a tenant that fits on no empty server: why not, on the class that comes closest.
Unplaced explainMisfit(const Fleet& fleet, Judge& judge, std::size_t tenant);

} // namespace headroom::placement
