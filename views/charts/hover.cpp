#include "views/charts/hover.h"

#include "views/charts/plot.h"

#include <ranges>

namespace headroom {
namespace {

constexpr int pointReachPixels = 10;
constexpr qsizetype mostHoverLines = 12;

QString named(const QString& name, const QString& value)
{
    return (name.isEmpty() ? value : name + ": " + value).toHtmlEscaped();
}

QString keyed(const QColor& color, const QString& html)
{
    return "<span style='color:" + color.name() + "'>■</span> " + html;
}

qsizetype closestIndex(const QList<double>& values, double wanted)
{
    return std::ranges::min_element(values, {}, [&](double value) { return std::abs(value - wanted); }) -
           values.begin();
}

QStringList pointUnder(const Plot& plot, QPoint pointer)
{
    const Chart& chart = plot.chart();
    QStringList lines;
    double nearest = pointReachPixels;
    for (const Layer& layer : chart.layers) {
        for (qsizetype i = 0; layer.kind == Layer::Kind::Points && i < layer.x.size(); ++i) {
            const double distance =
                QLineF(pointer, {plot.xAxis->coordToPixel(layer.x[i]), plot.yAxis->coordToPixel(layer.y[i])}).length();
            if (distance < nearest) {
                nearest = distance;
                lines = {layer.labels.value(i, layer.name).toHtmlEscaped(),
                         named(chart.x.label, displayOn(chart.x, layer.x[i])),
                         named(chart.y.label, displayOn(chart.y, layer.y[i]))};
            }
        }
    }
    return lines;
}

QStringList tileUnder(const Plot& plot, QPoint pointer)
{
    const auto tiles = plot.shapes().tiles | std::views::reverse;
    const auto tile = std::ranges::find_if(
        tiles, [&](const Tile& each) { return plot.pixelsOf(each).adjusted(-1, 0, 1, 0).contains(pointer); });
    if (tile == tiles.end())
        return {};
    const Chart& chart = plot.chart();
    const Layer& layer = chart.layers[tile->layer];
    const qsizetype i = tile->point;
    const bool horizontal = plot.shapes().horizontal;
    if (layer.kind == Layer::Kind::HeatMap) {
        const qsizetype column = closestIndex(layer.x, plot.xAxis->pixelToCoord(pointer.x()));
        const qsizetype row = i / layer.x.size();
        return {named(displayOn(chart.y, layer.y[row]), displayOn(chart.x, layer.x[column])),
                named(chart.color.label, display(layer.cells[row * layer.x.size() + column], chart.color.unit))};
    }
    const Axis& along = horizontal ? chart.x : chart.y;
    const QString place =
        horizontal ? displayOn(chart.y, (tile->y + tile->y2) / 2) : displayOn(chart.x, (tile->x + tile->x2) / 2);
    const QString value = isBars(layer) ? displayOn(along, horizontal ? layer.x[i] : layer.y[i])
                                        : displayOn(along, horizontal ? tile->x : tile->y) + " – " +
                                              displayOn(along, horizontal ? tile->x2 : tile->y2);
    return {place.toHtmlEscaped(), keyed(tile->color, named(layer.labels.value(i, layer.name), value))};
}

QStringList linesAt(const Plot& plot, double x)
{
    using enum Layer::Kind;
    const Chart& chart = plot.chart();
    QStringList lines;
    for (std::size_t index = 0; index < chart.layers.size() && lines.size() < mostHoverLines; ++index) {
        const Layer& layer = chart.layers[index];
        if ((layer.kind != Line && layer.kind != Steps && layer.kind != Band) || layer.x.isEmpty() ||
            x < layer.x.front() || x > layer.x.back())
            continue;
        const qsizetype i =
            layer.kind == Steps ? std::ranges::upper_bound(layer.x, x) - layer.x.begin() - 1 : closestIndex(layer.x, x);
        QString value = displayOn(chart.y, layer.y[i]);
        if (layer.kind == Band)
            value += " – " + displayOn(chart.y, layer.y2[i]);
        // A line's nearest vertex is shown with its own place, never with the pointer's.
        const QString place = displayOn(chart.x, layer.kind == Steps ? x : layer.x[i]);
        if (const QString heading = named(chart.x.label, place); lines.isEmpty())
            lines << heading;
        else if (heading != lines.front())
            value += " @ " + place;
        lines << keyed(plot.shapes().colors[index], named(layer.name, value));
    }
    return lines;
}

} // namespace

QString hoverText(const Plot& plot, QPoint pointer)
{
    if (!plot.axisRect()->rect().contains(pointer))
        return {};
    QStringList lines = pointUnder(plot, pointer);
    if (lines.isEmpty())
        lines = tileUnder(plot, pointer);
    if (lines.isEmpty())
        lines = linesAt(plot, plot.xAxis->pixelToCoord(pointer.x()));
    lines.removeAll(QString());
    return lines.isEmpty() ? QString() : "<p style='white-space:pre'>" + lines.join("<br>") + "</p>";
}

} // namespace headroom
