#include "views/pdf/block.h"

#include "views/charts/chart_view.h"
#include "views/charts/theme.h"

#include <QFontMetricsF>
#include <QGuiApplication>
#include <QPainter>
#include <QRegularExpression>
#include <QTextLayout>

namespace headroom::pdf {
namespace {

// A name in a right-to-left script would draw the numbers and signs beside it into its own order. A mark on each side
// of it keeps them in the order of the sentence.
QString leftToRight(QString text)
{
    static const QRegularExpression name(
        R"(([\x{590}-\x{8FF}\x{FB1D}-\x{FDFF}\x{FE70}-\x{FEFC}]+(?: +[\x{590}-\x{8FF}\x{FB1D}-\x{FDFF}\x{FE70}-\x{FEFC}]+)*))");
    return text.replace(name, QString::fromUtf8("\u200E\\1\u200E"));
}

QStringList wrapped(const QString& text, const Type& type, double width, int mostLines)
{
    // No line holds more letters than it is wide, so the rest need not be shaped.
    QString flat = text.left(static_cast<qsizetype>(width) * mostLines).trimmed();
    std::ranges::replace_if(flat, [](QChar letter) { return letter.category() == QChar::Other_Control; }, QChar(' '));
    if (type.widthOf(flat) <= width)
        return flat.isEmpty() ? QStringList() : QStringList{flat};

    QTextLayout layout(flat, type.font());
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    option.setUseDesignMetrics(true);
    layout.setTextOption(option);
    layout.beginLayout();
    QStringList lines;
    for (QTextLine line = layout.createLine(); line.isValid() && lines.size() < mostLines; line = layout.createLine()) {
        line.setLineWidth(width);
        lines << (lines.size() + 1 < mostLines
                      ? flat.mid(line.textStart(), line.textLength()).trimmed()
                      : QFontMetricsF(type.font()).elidedText(flat.mid(line.textStart()), Qt::ElideRight, width));
    }
    return lines;
}

Block figureText(const Figure& figure, double width)
{
    const QString value = display(figure.value, figure.unit);
    Type large = boldType(19);
    while (large.pixels > 11 && large.widthOf(value) > width)
        --large.pixels;
    Block text = paragraph(figure.label, mutedType(), width, 2);
    text.append(paragraph(value, large, width, 2));
    text.append(paragraph(figure.note, mutedType(9), width, 4));
    return text;
}

} // namespace

QFont Type::font() const
{
    QFont font(QGuiApplication::font().families());
    font.setPixelSize(pixels);
    font.setBold(bold);
    // Hinting fits letters to a screen's pixels, and would make the layout depend on them.
    font.setHintingPreference(QFont::PreferNoHinting);
    return font;
}

double Type::widthOf(const QString& text) const
{
    return QFontMetricsF(font()).horizontalAdvance(text);
}

Type bodyType(int pixels)
{
    return {pixels, false, printTheme().text};
}

Type mutedType(int pixels)
{
    return {pixels, false, printTheme().mutedText};
}

Type boldType(int pixels)
{
    return {pixels, true, printTheme().text};
}

void Block::put(const Block& other, QPointF at)
{
    for (const Box& box : other.boxes)
        boxes.emplace_back(box).area.translate(at);
    for (const Line& line : other.lines)
        lines.emplace_back(line).area.translate(at);
    for (const Plot& plot : other.plots)
        plots.emplace_back(plot).area.translate(at.toPoint());
    height = std::max(height, at.y() + other.height);
}

void Block::append(const Block& other, double gap)
{
    if (other.height > 0)
        put(other, {0, height > 0 ? height + gap : 0});
}

void Block::paint(QPainter& painter) const
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    for (const Box& box : boxes) {
        painter.setBrush(box.color);
        painter.drawRoundedRect(box.area, box.radius, box.radius);
    }
    for (const Line& line : lines) {
        painter.setFont(line.type.font());
        painter.setPen(line.type.color);
        painter.drawText(QPointF(line.area.left(), line.area.top() + line.type.pixels * 1.05), line.text);
    }
    for (const Plot& plot : plots)
        paintChart(painter, plot.area, plot.chart);
}

Block paragraph(const QString& text, const Type& type, double width, int mostLines, bool toRight)
{
    Block block;
    for (const QString& line : wrapped(text, type, width, mostLines)) {
        const double taken = type.widthOf(line);
        block.lines.push_back(
            {{toRight ? width - taken : 0, block.height, taken, type.lineHeight()}, leftToRight(line), type});
        block.height += type.lineHeight();
    }
    return block;
}

Block rule(double width, const QColor& color, double thickness)
{
    return {.height = thickness, .boxes = {{{0, 0, width, thickness}, color}}};
}

Block bullets(const QStringList& items, const QColor& color, double width, int mostLines)
{
    constexpr double indent = 13;
    Block list;
    for (const QString& item : items) {
        Block entry{.boxes = {{{1, 5, 5, 5}, color, 2.5}}};
        entry.put(paragraph(item, bodyType(10), width - indent, mostLines), {indent, 0});
        list.append(entry, 3);
    }
    return list;
}

Block figureCards(std::span<const Figure> figures, double width)
{
    constexpr std::size_t mostInARow = 5;
    constexpr double gap = 7;
    constexpr QPointF padding(10, 7);
    const std::size_t rows = (figures.size() + mostInARow - 1) / mostInARow;
    Block cards;
    for (std::size_t row = 0; row < rows; ++row) {
        const std::size_t inARow = (figures.size() + rows - 1) / rows;
        const double pitch = (width + gap) / static_cast<double>(std::max<std::size_t>(inARow, 3));
        Block line;
        for (std::size_t i = row * inARow; i < std::min(figures.size(), (row + 1) * inARow); ++i) {
            const QPointF corner(pitch * static_cast<double>(i % inARow), 0);
            line.boxes.push_back({{corner, QSizeF(pitch - gap, 0)}, printTheme().window, 4});
            line.put(figureText(figures[i], pitch - gap - 2 * padding.x()), corner + padding);
        }
        line.height += padding.y();
        for (Block::Box& box : line.boxes)
            box.area.setHeight(line.height);
        cards.append(line, gap);
    }
    return cards;
}

Block chartRow(std::span<const Chart> charts, double width, double height)
{
    constexpr double gap = 12;
    Block row;
    for (const Chart& chart : charts) {
        const double pitch = (width + gap) / static_cast<double>(charts.size());
        const QRectF area(pitch * static_cast<double>(row.plots.size()), 0, pitch - gap, height);
        row.plots.push_back({area.toRect(), chart});
        row.height = height;
    }
    return row;
}

} // namespace headroom::pdf
