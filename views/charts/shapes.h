#pragma once

#include "core/report/chart.h"
#include "views/charts/theme.h"

namespace headroom {

struct Extent {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    bool isEmpty() const { return low > high; }
    bool operator==(const Extent&) const = default;
};

// A rectangle in the chart's units.
struct Tile {
    double x = 0;
    double y = 0;
    double x2 = 0;
    double y2 = 0;
    QColor color;
    QString inside; // drawn where it fits
    QString beyond; // drawn past the end of a bar
    bool outlined = false;
    std::size_t layer = 0;
    qsizetype point = 0;
};

// What follows from a Chart before any drawing: colors, ranges, and its bars, tiles and heat maps as rectangles.
struct Shapes {
    std::vector<QColor> colors; // of each layer
    std::vector<Tile> tiles;
    Extent x;
    Extent y;
    Extent heat;
    bool horizontal = false; // its bars lie along x
};

Shapes shapesOf(const Chart& chart, const Theme& theme);

bool isBars(const Layer& layer);

// A value as its axis shows it: a category's name, or a number with its unit.
QString displayOn(const Axis& axis, double value);

} // namespace headroom
