#pragma once

#include <QColor>
#include <QPalette>

namespace headroom {

// Every color that Headroom draws with.
struct Theme {
    bool dark = false;
    bool print = false; // lines differ in dash too, so that they can be told apart in gray
    QColor window;
    QColor surface; // cards, charts and tables
    QColor text;
    QColor mutedText;
    QColor line;
    QColor accent;
    QColor alarm;
    QColor warning;

    // A color of the palette, or one of `tone`. The palette is safe for color-blind readers.
    QColor tone(int index) const;
    // A heat map's color, from 0 to 1. Its lightness rises steadily.
    static QColor heat(double share);
    // A wash of `color` over the surface.
    QColor tint(const QColor& color, double share = 0.12) const;
};

const Theme& lightTheme();
const Theme& darkTheme();
const Theme& printTheme();
const Theme& themeOf(const QPalette& palette);

} // namespace headroom
