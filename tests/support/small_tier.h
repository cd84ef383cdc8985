#pragma once

#include "tests/support/files.h"

namespace headroom::test {

// A tier that can be placed by hand. Workloads a, b, c and d each send one request of 100,000 bytes a minute, in
// "a.csv" to "d.csv". A pre-emptive server does 1,000,000 bytes a second and there is no margin, so a request takes
// 100 ms: with SLOs of 450 ms all four share a server, at 250 ms two do, and at 150 ms none do.
QStringList writeSmallTraces(const Scratch& scratch);
// Writes those and "tier.json", with SLOs of 450 ms. Returns the scenario's path.
QString writeSmallTier(const Scratch& scratch);

} // namespace headroom::test
