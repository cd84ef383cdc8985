#pragma once

#include "core/trace/read/feed.h"

namespace headroom::reading {

// Reads all chunks of the feed on all cores, and gives them to the reader in file order.
void readInRounds(Feed& feed, KindReader& reader, const Progress& progress);

} // namespace headroom::reading
