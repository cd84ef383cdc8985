#pragma once

#include "core/study/trace_charts.h"

namespace headroom {

// About as many as a wide chart has pixels.
constexpr Nanos timelineColumns = 1200;

// The part of `range` that the trace covers; it may be empty.
TimeRange within(const TraceInfo& info, TimeRange range);

Axis timeAxis(const TraceInfo& info);

// `title`, and the length of the range unless that is the whole trace.
QString titleFor(const QString& title, const TraceInfo& info, TimeRange range);

std::unique_ptr<TraceCharts> requestCharts(TracePtr trace, const TraceView& view, std::shared_ptr<CurveCache> curves);
std::unique_ptr<TraceCharts> sampleCharts(TracePtr trace, const TraceView& view);

} // namespace headroom
