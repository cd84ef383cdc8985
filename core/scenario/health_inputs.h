#pragma once

#include "core/scenario/trace_ref.h"

namespace headroom {

// The part of a server class that the health study reads.
struct HealthSpec {};

struct HealthSettings {};

inline void describe(Record<HealthSpec>&) {}
inline void describe(Record<HealthSettings>&) {}

} // namespace headroom
