#pragma once

#include "core/trace/trace.h"

namespace headroom {

// One of measuresOf() over time, for a node of telemetry or for a whole job log.
Series measuredSeries(const Trace& trace, std::size_t measure, std::size_t member);

} // namespace headroom
