#pragma once

#include "core/auction/problem.h"
#include "core/base/progress.h"

namespace headroom::auction {

// A bid for each job of the log: as a bid table gives it, or with a value and a deadline from the given draw of the
// model. Throws an Error for a model that cannot be drawn from, or a job past the limits.
std::vector<Bid> bidsOf(const Problem& problem, int draw = 0, const Progress& progress = {});

} // namespace headroom::auction
