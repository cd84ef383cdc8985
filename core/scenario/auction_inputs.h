#pragma once

#include "core/scenario/trace_ref.h"

namespace headroom {

// The part of a server class that the auction study reads.
struct AuctionSpec {};

struct AuctionSettings {};

inline void describe(Record<AuctionSpec>&) {}
inline void describe(Record<AuctionSettings>&) {}

} // namespace headroom
