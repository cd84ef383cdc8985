#pragma once

#include "core/base/time.h"

#include <span>

namespace headroom {

// The value that `share` of the others lie below; NaN if there are none. Reorders the values.
double quantile(std::span<double> values, double share);

// Of an even count, the mean of the middle two; NaN if there are none. Reorders the values.
double median(std::span<double> values);

// Of an even count, the lower of the middle two, so that it is one that occurs; 0 if there are none. Reorders them.
Nanos lowerMedian(std::span<Nanos> durations);

} // namespace headroom
