#pragma once

#include "core/curve/curve_cache.h"
#include "core/report/chart.h"

namespace headroom {

// How the members of a trace are looked at.
struct TraceView {
    enum class Ops { All, Reads, Writes, Apart };

    std::vector<std::size_t> members; // into info.members; a job log has none
    std::size_t measure = 0;          // into measuresOf(), for all but requests
    std::optional<Stage> stage;       // requests count by their size, or by their work at this stage
    Ops ops = Ops::All;
};

// What can be shown of telemetry or a job log; empty for the other kinds.
QStringList measuresOf(const Trace& trace);

// The two charts of a view, for any time range. Both are small however long the trace is, and may be asked for from
// several threads. Times on the x axis are toSeconds() of the trace's own.
class TraceCharts {
public:
    virtual ~TraceCharts() = default;

    // Load over time.
    virtual Chart timeline(TimeRange range, const Progress& progress) const = 0;
    // The r-b curves of requests; for samples, how much of the time each level is reached.
    virtual Chart profile(TimeRange range, const Progress& progress) const = 0;
};

std::unique_ptr<TraceCharts> traceCharts(TracePtr trace, const TraceView& view, std::shared_ptr<CurveCache> curves);

} // namespace headroom
