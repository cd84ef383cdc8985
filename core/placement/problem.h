#pragma once

#include "core/scenario/scenario.h"
#include "core/trace/trace.h"

namespace headroom::placement {

// One workload with its data.
struct Tenant {
    Workload spec; // its name is set, and unique
    TracePtr trace;
    std::size_t member = 0; // into trace->info.members
    Nanos origin = 0;       // the trace's time at the study's time 0: shared by traces whose clock times overlap
};

struct Problem {
    std::vector<ServerClass> classes; // those with stages
    std::vector<Tenant> tenants;
    PlacementSettings settings;
    std::uint64_t seed = 1;
    double spanS = 0;    // from the study's time 0 to its last request
    QStringList notices; // about the traces
};

} // namespace headroom::placement
