#pragma once

#include "views/charts/shapes.h"

#include <QFont>
#include <QPainter>

namespace headroom {

Qt::PenStyle dashOf(const Chart& chart, std::size_t layer, const Theme& theme);

// A chart's title and legend, wrapped to the width at hand.
class Heading {
public:
    Heading() = default;
    Heading(const Chart& chart, const Shapes& shapes, const Theme& theme, const QFont& font);

    int heightFor(int width) const;
    void paint(QPainter& painter, const QRect& area) const;

private:
    struct Entry {
        QString text;
        QColor color;
        Layer::Kind kind = Layer::Kind::Bars;
        Qt::PenStyle dash = Qt::SolidLine;
    };

    // Where each entry stands, from the heading's corner.
    std::vector<QRect> flow(int width) const;
    int titleHeight() const;

    QString m_title;
    std::vector<Entry> m_entries;
    Theme m_theme;
    QFont m_font;
    QFont m_titleFont;
};

} // namespace headroom
