#include "views/charts/plot.h"

#include "views/charts/chart_view.h"
#include "views/charts/plot_parts.h"

namespace headroom {
namespace {

// Wide pens are slow on many points, and hide their detail.
constexpr qsizetype mostPointsForWidePen = 600;
constexpr int printFontPixels = 10;

// A logarithmic axis has no place for zero: such points lie just off the chart.
QList<double> drawable(QList<double> values, const Axis& axis, const Extent& extent)
{
    if (axis.logarithmic)
        std::ranges::replace_if(values, [](double value) { return value <= 0; }, extent.low / 1000);
    return values;
}

} // namespace

Plot::Plot(QWidget* parent) : QCustomPlot(parent)
{
    setPlottingHint(QCP::phFastPolylines);
    setAutoAddPlottableToLegend(false);
    axisRect()->setMinimumMargins({4, 10, 26, 2});
    addHeadingTo(*this);
    addTilesTo(*this);
}

void Plot::setChart(Chart chart, const Theme& theme, int fontPixels)
{
    m_chart = std::move(chart);
    m_theme = theme;
    m_shapes = shapesOf(m_chart, theme);
    QFont sized = QApplication::font();
    sized.setPixelSize(fontPixels);
    setFont(sized);
    m_heading = Heading(m_chart, m_shapes, theme, sized);

    setBackground(theme.print ? QBrush(Qt::NoBrush) : QBrush(theme.surface));
    setUpAxis(*xAxis, m_chart.x);
    setUpAxis(*yAxis, m_chart.y);
    yAxis->setRangeReversed(m_shapes.horizontal);
    yAxis->setBasePen(Qt::NoPen);
    yAxis->setTickPen(Qt::NoPen);
    xAxis->grid()->setVisible(m_shapes.horizontal || m_chart.x.logarithmic);

    clearPlottables();
    clearItems();
    for (std::size_t index = 0; index < m_chart.layers.size(); ++index)
        addLayer(index);
    resetRanges();
}

void Plot::resetRanges()
{
    xAxis->setRange(m_shapes.x.low, m_shapes.x.high);
    yAxis->setRange(m_shapes.y.low, m_shapes.y.high);
}

void Plot::redrawWhenSeen()
{
    m_stale = true;
    update();
}

void Plot::resizeEvent(QResizeEvent* /*event*/)
{
    setViewport(rect());
    redrawWhenSeen();
}

void Plot::paintEvent(QPaintEvent* event)
{
    if (std::exchange(m_stale, false))
        replot(rpQueuedRefresh);
    QCustomPlot::paintEvent(event);
}

QRectF Plot::pixelsOf(const Tile& tile) const
{
    return QRectF(QPointF(xAxis->coordToPixel(tile.x), yAxis->coordToPixel(tile.y)),
                  QPointF(xAxis->coordToPixel(tile.x2), yAxis->coordToPixel(tile.y2)))
        .normalized();
}

void Plot::setUpAxis(QCPAxis& drawn, const Axis& axis)
{
    drawn.setScaleType(axis.logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    drawn.setTicker(makeTicker(drawn, axis));
    drawn.setNumberFormat("g");
    const bool isClock =
        axis.unit.quantity == Quantity::DateTime && !axis.label.isEmpty() && !axis.label.contains("UTC");
    drawn.setLabel(isClock ? axis.label + " (UTC)" : axis.label);
    drawn.setLabelFont(font());
    drawn.setTickLabelFont(font());
    drawn.setLabelColor(m_theme.mutedText);
    drawn.setTickLabelColor(m_theme.mutedText);
    drawn.setLabelPadding(4);
    drawn.setPadding(2);
    drawn.setBasePen(m_theme.tone(tone::muted));
    drawn.setTickPen(m_theme.tone(tone::muted));
    drawn.setTickLength(0, 3);
    drawn.setSubTicks(false);
    drawn.grid()->setVisible(axis.categories.isEmpty());
    drawn.grid()->setPen(QPen(m_theme.line, m_theme.print ? 0.5 : 1));
    drawn.grid()->setZeroLinePen(Qt::NoPen);
}

QCPGraph* Plot::addLine(const QList<double>& x, const QList<double>& y)
{
    QCPGraph* graph = addGraph();
    graph->setData(drawable(x, m_chart.x, m_shapes.x), drawable(y, m_chart.y, m_shapes.y), std::ranges::is_sorted(x));
    return graph;
}

void Plot::addLayer(std::size_t index)
{
    using enum Layer::Kind;
    const Layer& layer = m_chart.layers[index];
    const QColor color = m_shapes.colors[index];
    // QCustomPlot draws a width of exactly 1 with one device pixel, which is faint on a scaled display.
    const double narrow = m_theme.print ? 0.7 : devicePixelRatioF() > 1 ? 1.01 : 1;
    const QPen pen(color, layer.x.size() > mostPointsForWidePen ? narrow : 1.8, dashOf(m_chart, index, m_theme));

    if (layer.kind == Line || layer.kind == Steps) {
        QCPGraph* graph = addLine(layer.x, layer.y);
        graph->setPen(pen);
        graph->setLineStyle(layer.kind == Steps ? QCPGraph::lsStepLeft : QCPGraph::lsLine);
        if (layer.x.size() == 1)
            graph->setScatterStyle({QCPScatterStyle::ssDisc, color, 5});
    } else if (layer.kind == Points) {
        std::map<int, std::pair<QList<double>, QList<double>>> byTone;
        for (qsizetype i = 0; i < layer.x.size(); ++i) {
            auto& [x, y] = byTone[layer.tones.value(i, tone::automatic)];
            x << layer.x[i];
            y << layer.y[i];
        }
        for (const auto& [pointTone, points] : byTone) {
            QCPGraph* graph = addLine(points.first, points.second);
            graph->setLineStyle(QCPGraph::lsNone);
            graph->setScatterStyle({QCPScatterStyle::ssDisc,
                                    pointTone == tone::automatic ? color : m_theme.tone(pointTone),
                                    layer.x.size() > 100 ? 3.5 : 7.0});
        }
    } else if (layer.kind == Band) {
        QCPGraph* lower = addLine(layer.x, layer.y);
        QCPGraph* upper = addLine(layer.x, layer.y2);
        lower->setPen(Qt::NoPen);
        upper->setPen(Qt::NoPen);
        upper->setBrush(QColor(color.red(), color.green(), color.blue(), 60));
        upper->setAntialiasedFill(false);
        upper->setChannelFillGraph(lower);
    } else if (layer.kind == LevelAtY || layer.kind == MarkAtX) {
        const bool isLevel = layer.kind == LevelAtY;
        for (const double value : isLevel ? layer.y : layer.x) {
            auto* line = new QCPItemStraightLine(this);
            line->setPen(QPen(color, 1.2, pen.style()));
            line->point1->setCoords(isLevel ? QPointF(m_shapes.x.low, value) : QPointF(value, m_shapes.y.low));
            line->point2->setCoords(isLevel ? QPointF(m_shapes.x.high, value) : QPointF(value, m_shapes.y.high));
        }
    }
}

void paintChart(QPainter& painter, const QRect& area, const Chart& chart)
{
    Chart printed = chart;
    for (Layer& layer : printed.layers)
        if (layer.kind == Layer::Kind::Line || layer.kind == Layer::Kind::Steps)
            layer = thinned(layer, area.width());
    Plot plot;
    plot.setChart(std::move(printed), printTheme(), printFontPixels);

    // QCustomPlot draws only through a painter of its own class, so the caller's gets a recording.
    QPicture picture;
    QCPPainter recorder(&picture);
    recorder.setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching | QCPPainter::pmNonCosmetic);
    plot.toPainter(&recorder, area.width(), area.height());
    recorder.end();

    // Playing a picture scales it from the screen's resolution to the device's; undo that.
    painter.save();
    painter.translate(area.topLeft());
    painter.scale(static_cast<double>(picture.logicalDpiX()) / painter.device()->logicalDpiX(),
                  static_cast<double>(picture.logicalDpiY()) / painter.device()->logicalDpiY());
    painter.drawPicture(0, 0, picture);
    painter.restore();
}

} // namespace headroom
