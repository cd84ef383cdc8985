#pragma once

#include "core/trace/curve_file.h"

namespace headroom {

double burstAt(const Curve& curve, double rate);

// The curve of the same requests with `factor` times the work.
Curve grown(Curve curve, double factor);

} // namespace headroom
