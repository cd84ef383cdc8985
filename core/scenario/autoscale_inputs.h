#pragma once

#include "core/scenario/trace_ref.h"

namespace headroom {

// The part of a server class that the autoscale study reads.
struct AutoscaleSpec {};

struct Demand {};

struct AutoscaleSettings {};

inline void describe(Record<AutoscaleSpec>&) {}
inline void describe(Record<Demand>&) {}
inline void describe(Record<AutoscaleSettings>&) {}

} // namespace headroom
