#include "core/study/trace_chart_parts.h"
#include "core/study/trace_units.h"

namespace headroom {

TimeRange within(const TraceInfo& info, TimeRange range)
{
    const Nanos from = std::clamp(range.from, info.first, info.last + 1);
    return {from, std::clamp(range.to, from, info.last + 1)};
}

Axis timeAxis(const TraceInfo& info)
{
    Axis axis{info.clock == Clock::Relative ? tr("Time") : tr("Time (UTC)"), momentUnit(info.clock)};
    if (info.first < info.last) {
        axis.low = toSeconds(info.first);
        axis.high = toSeconds(info.last);
    }
    return axis;
}

QString titleFor(const QString& title, const TraceInfo& info, TimeRange range)
{
    if (range == TimeRange{})
        return title;
    const TimeRange part = within(info, range);
    return tr("%1, in the marked %2").arg(title, display(toSeconds(part.to - part.from), Quantity::Seconds));
}

std::unique_ptr<TraceCharts> traceCharts(TracePtr trace, const TraceView& view, std::shared_ptr<CurveCache> curves)
{
    if (trace->info.kind == TraceKind::Requests)
        return requestCharts(std::move(trace), view, std::move(curves));
    return sampleCharts(std::move(trace), view);
}

} // namespace headroom
