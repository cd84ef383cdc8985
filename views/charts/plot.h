#pragma once

// For the sources of views/charts only: qcustomplot.h is slow to compile.

#include "views/charts/heading.h"

#include <qcustomplot.h>

namespace headroom {

// A QCustomPlot that shows a Chart. The window and the PDF both draw through it.
class Plot : public QCustomPlot {
public:
    explicit Plot(QWidget* parent = nullptr);

    void setChart(Chart chart, const Theme& theme, int fontPixels);
    void resetRanges();
    // Drawing waits until the plot is painted, so a hidden one costs nothing and many changes cost one drawing.
    void redrawWhenSeen();

    const Chart& chart() const { return m_chart; }
    const Shapes& shapes() const { return m_shapes; }
    const Theme& theme() const { return m_theme; }
    const Heading& heading() const { return m_heading; }

    QRectF pixelsOf(const Tile& tile) const;

protected:
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void setUpAxis(QCPAxis& drawn, const Axis& axis);
    void addLayer(std::size_t index);
    QCPGraph* addLine(const QList<double>& x, const QList<double>& y);

    Chart m_chart;
    Shapes m_shapes;
    Theme m_theme;
    Heading m_heading;
    bool m_stale = true;
};

} // namespace headroom
