#include "views/charts/shapes.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

namespace headroom {
namespace {

using Kind = Layer::Kind;

constexpr int heatLevels = 32;
constexpr qsizetype mostLabelledBars = 24;

void include(Extent& extent, double value, const Axis& axis)
{
    if (std::isfinite(value) && (!axis.logarithmic || value > 0))
        extent = {std::min(extent.low, value), std::max(extent.high, value)};
}

void include(Extent& extent, const QList<double>& values, const Axis& axis)
{
    for (const double value : values)
        include(extent, value, axis);
}

double closestSpacing(QList<double> positions)
{
    std::ranges::sort(positions);
    double spacing = 0;
    for (qsizetype i = 1; i < positions.size(); ++i)
        if (const double step = positions[i] - positions[i - 1]; step > 0 && (spacing == 0 || step < spacing))
            spacing = step;
    return spacing > 0 ? spacing : 1;
}

QColor colorOfPoint(const Layer& layer, qsizetype point, const QColor& usual, const Theme& theme)
{
    return point < layer.tones.size() && layer.tones[point] != tone::automatic ? theme.tone(layer.tones[point]) : usual;
}

void addBars(Shapes& shapes, const Chart& chart, const Theme& theme)
{
    const bool horizontal = shapes.horizontal;
    const Axis& valueAxis = horizontal ? chart.x : chart.y;
    QList<double> places;
    for (const Layer& layer : chart.layers | std::views::filter(isBars))
        places += horizontal ? layer.y : layer.x;
    const bool isByCategory = horizontal || !chart.x.categories.isEmpty();
    const double groupWidth = (isByCategory ? 0.7 : 0.8 * closestSpacing(places));
    // Layers that share no place, such as one for each color, need no lanes.
    const bool sharePlaces = QSet<double>(places.begin(), places.end()).size() < places.size();
    const auto lanes =
        sharePlaces ? std::max<std::ptrdiff_t>(1, std::ranges::count(chart.layers, Kind::Bars, &Layer::kind)) : 1;

    std::map<std::pair<double, bool>, double> stackTops; // by place, and by side of zero
    int lane = 0;
    for (std::size_t index = 0; index < chart.layers.size(); ++index) {
        const Layer& layer = chart.layers[index];
        if (!isBars(layer))
            continue;
        const bool isStacked = layer.kind == Kind::StackedBars;
        const double width = isStacked ? groupWidth : groupWidth / static_cast<double>(lanes);
        const double offset = -groupWidth / 2 + (isStacked || lanes == 1 ? 0 : width * lane++);
        for (qsizetype i = 0; i < layer.x.size(); ++i) {
            const double place = horizontal ? layer.y[i] : layer.x[i];
            const double value = horizontal ? layer.x[i] : layer.y[i];
            if (!std::isfinite(value))
                continue;
            double& top = stackTops[{place, value < 0}];
            const double base = isStacked ? std::exchange(top, top + value) : 0;
            Tile tile{place + offset, base, place + offset + width, base + value,
                      colorOfPoint(layer, i, shapes.colors[index], theme)};
            if (horizontal) {
                std::swap(tile.x, tile.y);
                std::swap(tile.x2, tile.y2);
            }
            if (!isStacked && places.size() <= mostLabelledBars)
                tile.beyond = display(value, valueAxis.unit);
            tile.outlined = true;
            tile.layer = index;
            tile.point = i;
            shapes.tiles.push_back(tile);
        }
    }
}

// Neighbouring cells of one shade become one tile, which keeps a printed map small.
void addHeatMap(Shapes& shapes, const Chart& chart, std::size_t index)
{
    const Layer& layer = chart.layers[index];
    include(shapes.heat, layer.cells, {});
    shapes.heat = {chart.color.low.value_or(shapes.heat.low), chart.color.high.value_or(shapes.heat.high)};
    const auto scaled = [&](double value) {
        return chart.color.logarithmic ? std::log(std::max(value, shapes.heat.low) / shapes.heat.low)
                                       : value - shapes.heat.low;
    };
    const double range = std::max(scaled(shapes.heat.high), 1e-300);
    const double halfWidth = closestSpacing(layer.x) / 2;
    const double halfHeight = closestSpacing(layer.y) / 2;
    const qsizetype columns = layer.x.size();
    for (qsizetype cell = 0; cell < std::min(layer.cells.size(), columns * layer.y.size()); ++cell) {
        if (!std::isfinite(layer.cells[cell]))
            continue;
        const QColor color = Theme::heat(std::round(scaled(layer.cells[cell]) / range * heatLevels) / heatLevels);
        const double x = layer.x[cell % columns];
        const double y = layer.y[cell / columns];
        if (cell % columns > 0 && std::isfinite(layer.cells[cell - 1]) && shapes.tiles.back().color == color)
            shapes.tiles.back().x2 = x + halfWidth;
        else
            shapes.tiles.push_back(
                {x - halfWidth, y - halfHeight, x + halfWidth, y + halfHeight, color, {}, {}, false, index, cell});
    }
}

Extent fitted(Extent data, const Axis& axis, bool fromZero, double padding)
{
    if (!axis.categories.isEmpty()) {
        data = {-0.5, static_cast<double>(axis.categories.size()) - 0.5};
    } else if (axis.logarithmic) {
        data = data.isEmpty() ? Extent{1, 10} : data;
        const double factor = std::max(data.low == data.high ? 2 : 1.0, std::pow(data.high / data.low, padding));
        data = {data.low / factor, data.high * factor};
    } else {
        if (fromZero || data.isEmpty())
            include(data, 0, axis);
        const double margin =
            data.low == data.high ? std::max(1.0, std::abs(data.low) * 1e-6) : (data.high - data.low) * padding;
        data = {data.low == 0 && (fromZero || data.high == 0) ? 0 : data.low - margin, data.high + margin};
    }
    return {axis.low.value_or(data.low), axis.high.value_or(data.high)};
}

void fitRanges(Shapes& shapes, const Chart& chart)
{
    for (const Tile& tile : shapes.tiles) {
        include(shapes.x, {tile.x, tile.x2}, chart.x);
        include(shapes.y, {tile.y, tile.y2}, chart.y);
    }
    for (const Layer& layer : chart.layers) {
        if (layer.kind != Kind::LevelAtY)
            include(shapes.x, layer.x, chart.x);
        if (layer.kind != Kind::MarkAtX)
            include(shapes.y, layer.y + layer.y2, chart.y);
    }
    const auto has = [&](Kind kind) { return std::ranges::count(chart.layers, kind, &Layer::kind) > 0; };
    const bool hasBars = std::ranges::any_of(chart.layers, isBars);
    const bool barsAlongX = shapes.horizontal && hasBars;
    const bool marksReachEdge = has(Kind::Points) || has(Kind::MarkAtX) || hasBars;
    shapes.x = fitted(shapes.x, chart.x, barsAlongX, barsAlongX ? 0.15 : marksReachEdge ? 0.03 : 0);
    shapes.y = fitted(shapes.y, chart.y, !has(Kind::HeatMap), has(Kind::HeatMap) ? 0 : hasBars ? 0.18 : 0.06);
    // One or two bars would each fill the chart.
    constexpr double leastRows = 3;
    if (const double spare = leastRows - (shapes.y.high - shapes.y.low); barsAlongX && spare > 0)
        shapes.y = {shapes.y.low - spare / 2, shapes.y.high + spare / 2};
}

} // namespace

bool isBars(const Layer& layer)
{
    return layer.kind == Kind::Bars || layer.kind == Kind::StackedBars;
}

QString displayOn(const Axis& axis, double value)
{
    return axis.categories.isEmpty() ? display(value, axis.unit) : axis.categories.value(qRound(value));
}

Shapes shapesOf(const Chart& chart, const Theme& theme)
{
    Shapes shapes;
    shapes.horizontal = !chart.y.categories.isEmpty();
    int nextTone = 0;
    for (const Layer& layer : chart.layers)
        shapes.colors.push_back(theme.tone(layer.tone == tone::automatic ? nextTone++ : layer.tone));

    addBars(shapes, chart, theme);
    for (std::size_t index = 0; index < chart.layers.size(); ++index) {
        const Layer& layer = chart.layers[index];
        if (layer.kind == Kind::HeatMap)
            addHeatMap(shapes, chart, index);
        for (qsizetype i = 0; layer.kind == Kind::Tiles && i < layer.x.size(); ++i)
            shapes.tiles.push_back({layer.x[i],
                                    layer.y[i],
                                    layer.x2[i],
                                    layer.y2[i],
                                    colorOfPoint(layer, i, shapes.colors[index], theme),
                                    layer.labels.value(i),
                                    {},
                                    true,
                                    index,
                                    i});
    }
    fitRanges(shapes, chart);
    return shapes;
}

} // namespace headroom
