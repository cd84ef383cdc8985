#pragma once

#include "core/report/report.h"

#include <QColor>
#include <QFont>
#include <QRect>

#include <cmath>
#include <span>

class QPainter;

// Lengths here are in 96ths of an inch, whatever the screen.
namespace headroom::pdf {

struct Type {
    int pixels = 11;
    bool bold = false;
    QColor color;

    QFont font() const;
    double lineHeight() const { return std::round(pixels * 1.38); }
    double widthOf(const QString& text) const;
};

Type bodyType(int pixels = 11);
Type mutedType(int pixels = 10);
Type boldType(int pixels = 11);

// Something laid out and ready to paint: a paragraph, a row of a table, or a whole page.
struct Block {
    struct Line {
        QRectF area; // just wide enough
        QString text;
        Type type;
    };
    struct Box {
        QRectF area;
        QColor color;
        double radius = 0;
    };
    struct Plot {
        QRect area;
        Chart chart;
    };

    double height = 0;
    std::vector<Box> boxes;
    std::vector<Line> lines;
    std::vector<Plot> plots;

    // Grows to hold it.
    void put(const Block& other, QPointF at);
    // Below what it holds, after a gap; an empty block adds neither.
    void append(const Block& other, double gap = 0);
    // With charts, on the window's thread only.
    void paint(QPainter& painter) const;
};

// Plain text, wrapped. If it needs more lines, the last one ends in an ellipsis.
Block paragraph(const QString& text, const Type& type, double width, int mostLines = 30, bool toRight = false);
Block rule(double width, const QColor& color, double thickness = 0.6);
Block bullets(const QStringList& items, const QColor& color, double width, int mostLines = 6);
Block figureCards(std::span<const Figure> figures, double width);
// Side by side.
Block chartRow(std::span<const Chart> charts, double width, double height);

} // namespace headroom::pdf
