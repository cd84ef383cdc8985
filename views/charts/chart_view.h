#pragma once

#include "core/report/chart.h"

#include <QWidget>

namespace headroom {

// Draws a Chart as vectors, in print colors. The painter's device should have 96 units an inch.
void paintChart(QPainter& painter, const QRect& area, const Chart& chart);

// A Chart on screen, with hover values, zoom, reset, copy and save.
class ChartView : public QWidget {
    Q_OBJECT

public:
    explicit ChartView(QWidget* parent = nullptr);

    const Chart& chart() const;
    // With `keepZoom`, the x range stays as the user has it: for data that follows xRangeChanged().
    void setChart(Chart chart, bool keepZoom = false);

    // Dragging then marks an x range, in place of zooming to it; a click clears the mark.
    void setBrushable(bool brushable);
    void clearBrush();

signals:
    void brushed(double from, double to); // also while dragging
    void brushCleared();
    void xRangeChanged(double from, double to); // by the user's zoom or reset
};

} // namespace headroom
