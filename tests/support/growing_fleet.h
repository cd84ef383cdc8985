#pragma once

#include "tests/support/files.h"

namespace headroom::test {

// Two days of steady demand, of which "shop" has this much and "mail" 150.
QByteArray steadyDemand(int shop = 300);

// A budget that can be worked by hand. That demand of 450 doubles in 2027, on blades of 50 that draw 200 W when on. The
// quarters end at 535, 636, 757 and 900, so with a spare they take 12, 14, 17 and 19 blades. Twelve are owned, and
// seven more cost 28,000 EUR. Demand passes 550 after log2(550 / 450) years, on 15 April, and the lead time is 30 days.
// Writes "demand.csv" and "fleet.json", and returns the latter's path.
QString writeGrowingFleet(const Scratch& scratch);

} // namespace headroom::test
