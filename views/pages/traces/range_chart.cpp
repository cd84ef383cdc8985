#include "views/pages/traces/range_chart.h"

namespace headroom {

RangeChart::RangeChart(Workspace& workspace, const QString& name) : m_workspace(workspace)
{
    setObjectName(name);
}

void RangeChart::setRange(TimeRange range)
{
    if (std::exchange(m_range, range) != range && !m_drawing)
        redraw();
}

void RangeChart::setSource(Source source)
{
    m_source = std::move(source);
    redraw();
}

void RangeChart::redraw()
{
    m_drawing = static_cast<bool>(m_source);
    if (!m_source) {
        m_workspace.cancel(objectName());
        return setChart({});
    }
    const auto draw = [this, source = m_source, range = m_range](const Progress& progress) -> Task::Finish {
        return [this, range, chart = source(range, progress)] {
            m_drawing = false;
            setChart(chart, true);
            if (range != m_range)
                redraw();
        };
    };
    const auto fail = [this](const QString& message) {
        m_drawing = false;
        setChart({});
        emit failed(message);
    };
    m_workspace.start({.channel = objectName(), .owner = this, .work = draw, .failed = fail});
}

} // namespace headroom
