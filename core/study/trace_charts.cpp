#include "core/study/trace_chart_parts.h"
#include "core/study/trace_units.h"

namespace headroom {

ViewSpan::ViewSpan(const TraceView& view)
    : m_all{TimeRange().to, TimeRange().from}, m_clock(view.members.at(0).trace->info.clock)
{
    for (const TraceMember& member : view.members)
        m_all = {std::min(m_all.from, member.trace->info.first), std::max(m_all.to, member.trace->info.last + 1)};
}

TimeRange ViewSpan::partIn(TimeRange range) const
{
    const Nanos from = std::clamp(range.from, m_all.from, m_all.to);
    return {from, std::clamp(range.to, from, m_all.to)};
}

Axis ViewSpan::axis() const
{
    Axis axis{m_clock == Clock::Relative ? tr("Time") : tr("Time (UTC)"), momentUnit(m_clock)};
    if (m_all.to - m_all.from > 1) {
        axis.low = toSeconds(m_all.from);
        axis.high = toSeconds(m_all.to);
    }
    return axis;
}

QString ViewSpan::title(const QString& title, TimeRange range) const
{
    if (range == TimeRange())
        return title;
    const TimeRange part = partIn(range);
    return tr("%1, in the marked %2").arg(title, display(toSeconds(part.to - part.from), Quantity::Seconds));
}

bool canOverlay(const TraceInfo& one, const TraceInfo& other)
{
    return one.kind == other.kind && one.sizeUnit == other.sizeUnit &&
           (one.clock == Clock::Relative) == (other.clock == Clock::Relative) &&
           (one.kind != TraceKind::Jobs || one.hash == other.hash);
}

std::unique_ptr<TraceCharts> traceCharts(const TraceView& view, std::shared_ptr<CurveCache> curves)
{
    if (view.members.at(0).trace->info.kind == TraceKind::Requests)
        return requestCharts(view, std::move(curves));
    return sampleCharts(view);
}

} // namespace headroom
