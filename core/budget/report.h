#pragma once

#include "core/budget/budget.h"
#include "core/report/report.h"

namespace headroom::budget {

// A budget that explain() has not seen gets no sections on the bridge and on growth.
Report reportOf(const Problem& problem, const Budget& budget);

} // namespace headroom::budget
