#pragma once

#include "core/report/unit.h"

#include <QList>
#include <QStringList>

#include <optional>
#include <vector>

namespace headroom {

struct Axis {
    QString label; // without the unit, which the ticks carry
    Unit unit = Quantity::Number;
    bool logarithmic = false;
    QStringList categories; // if any, value i stands for category i; on a y axis they run from the top
    // Left out, the axis spans the data, and a linear y axis starts at zero.
    std::optional<double> low;
    std::optional<double> high;
};

// Colors by meaning. 0 and up are the colors of the palette in turn.
namespace tone {
constexpr int automatic = -1; // the next of the palette
constexpr int muted = -2;     // baselines, bounds and context
constexpr int alarm = -3;     // limits that must not be crossed, and faults
} // namespace tone

// One thing drawn in a chart. x and y have an entry for each point; a NaN in y breaks a line.
struct Layer {
    enum class Kind {
        Line,   // x rises
        Steps,  // as Line, but each value holds until the next
        Points, // `labels` name them when hovered
        Bars,   // side by side with the other Bars layers; horizontal if the y axis has categories
        StackedBars,
        Band,     // from y to y2, along x
        Tiles,    // rectangles from (x, y) to (x2, y2), with `tones` and `labels`: timelines, bridges, packings
        LevelAtY, // a line across the chart at each y
        MarkAtX,  // a line up the chart at each x
        HeatMap   // `cells` in rows of x.size(), one row for each y; x and y are evenly spaced cell centers
    };

    QString name; // in the legend, unless empty
    Kind kind = Kind::Line;
    QList<double> x;
    QList<double> y;
    QList<double> x2;
    QList<double> y2;
    QList<double> cells;
    QStringList labels;
    QList<int> tones;
    int tone = tone::automatic;
    bool dashed = false;
};

// What a chart shows, without any drawing.
struct Chart {
    QString title;
    Axis x;
    Axis y;
    std::vector<Layer> layers;
    Axis color;        // the scale of a heat map
    bool wide = false; // takes a row to itself, where others stand in pairs
};

// Keeps the lowest and highest point of each of `buckets` equal stretches of a Line or Steps layer, so peaks survive.
Layer thinned(Layer layer, qsizetype buckets = 2000);

} // namespace headroom
