#pragma once

#include "views/charts/chart_view.h"
#include "views/editors/workspace.h"

namespace headroom {

// A chart of a time range, drawn off the window's thread. While one is being made, only the latest range asked for
// waits, so that the chart keeps up with a drag however long each takes.
class RangeChart : public ChartView {
    Q_OBJECT

public:
    using Source = std::function<Chart(TimeRange, const Progress&)>;

    // `name` is the object name and the channel of its tasks.
    RangeChart(Workspace& workspace, const QString& name);

    TimeRange range() const { return m_range; }
    void setRange(TimeRange range);
    // An empty one clears the chart.
    void setSource(Source source);

signals:
    void failed(const QString& message);

private:
    void redraw();

    Workspace& m_workspace;
    Source m_source;
    TimeRange m_range;
    bool m_drawing = false;
};

} // namespace headroom
