#pragma once

#include "core/report/chart.h"

#include <QWidget>

class QToolButton;

namespace headroom {

class Plot;

// Draws a Chart as vectors, in print colors, one unit to a 96th of an inch. On the window's thread only.
void paintChart(QPainter& painter, const QRect& area, const Chart& chart);

// A Chart on screen, with hover values, zoom, reset, copy and save.
class ChartView : public QWidget {
    Q_OBJECT

public:
    explicit ChartView(QWidget* parent = nullptr);

    const Chart& chart() const;
    // With `keepZoom`, the x range stays as the user has it: for data that follows xRangeChanged().
    void setChart(Chart chart, bool keepZoom = false);
    void showRange(double from, double to);
    void resetZoom();

    // Dragging then marks an x range, in place of zooming to it; a click clears the mark.
    void setBrushable(bool brushable);
    void clearBrush();

    QSize sizeHint() const override;

signals:
    void brushed(double from, double to); // also while dragging
    void brushCleared();
    void xRangeChanged(double from, double to); // by the user's zoom or reset

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void addCommands();
    // Shows the stretch between two pixel columns, which may lie outside the chart.
    void zoomToPixels(double left, double right);
    void zoomBy(double factor, double aboutPixel);
    void placeOverlays();
    void saveAs();

    Plot* m_plot;
    QWidget* m_band;
    QToolButton* m_reset;
    bool m_brushable = false;
    bool m_zoomed = false;
    std::optional<int> m_dragStart;
    std::optional<std::pair<double, double>> m_marked; // in x units
};

} // namespace headroom
