#pragma once

#include "core/scenario/trace_ref.h"

namespace headroom {

// The part of a server class that the budget study reads.
struct BudgetSpec {};

struct BudgetSettings {};

inline void describe(Record<BudgetSpec>&) {}
inline void describe(Record<BudgetSettings>&) {}

} // namespace headroom
