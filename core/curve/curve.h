#pragma once

#include "core/base/time.h"
#include "core/trace/curve_file.h"

#include <span>

namespace headroom {

// The exact curve of requests in time order, with the work of each.
Curve curveOf(std::span<const Nanos> time, std::span<const double> work);

double burstAt(const Curve& curve, double rate);

// The curve of the same requests with `factor` times the work.
Curve grown(Curve curve, double factor);

} // namespace headroom
