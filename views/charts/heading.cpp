#include "views/charts/heading.h"

#include "core/base/text.h"

#include <ranges>

namespace headroom {
namespace {

constexpr int swatchWidth = 22;
constexpr int entryGap = 14;
constexpr std::size_t mostEntries = 12;

bool isStroke(Layer::Kind kind)
{
    using enum Layer::Kind;
    return kind == Line || kind == Steps || kind == LevelAtY || kind == MarkAtX;
}

} // namespace

Qt::PenStyle dashOf(const Chart& chart, std::size_t layer, const Theme& theme)
{
    if (chart.layers[layer].dashed)
        return Qt::DashLine;
    // Dashes on a dense, noisy line would read as noise.
    const auto takesDash = [](const Layer& other) {
        return isStroke(other.kind) && !other.dashed && other.x.size() < 400;
    };
    if (!theme.print || !takesDash(chart.layers[layer]))
        return Qt::SolidLine;
    constexpr std::array styles{Qt::SolidLine, Qt::DashDotLine, Qt::DotLine, Qt::DashDotDotLine};
    return styles[std::ranges::count_if(chart.layers | std::views::take(layer), takesDash) % styles.size()];
}

Heading::Heading(const Chart& chart, const Shapes& shapes, const Theme& theme, const QFont& font)
    : m_title(chart.title), m_theme(theme), m_font(font), m_titleFont(font)
{
    m_titleFont.setPixelSize(font.pixelSize() + 1);
    m_titleFont.setWeight(QFont::DemiBold);
    for (std::size_t i = 0; i < chart.layers.size(); ++i) {
        const Layer& layer = chart.layers[i];
        if (!layer.name.isEmpty() && layer.kind != Layer::Kind::HeatMap)
            m_entries.push_back({QFontMetrics(font).elidedText(layer.name, Qt::ElideMiddle, 260), shapes.colors[i],
                                 layer.kind, dashOf(chart, i, theme)});
    }
    if (m_entries.size() > mostEntries) {
        const std::size_t hidden = m_entries.size() - mostEntries + 1;
        m_entries.resize(mostEntries - 1);
        m_entries.push_back({tr("and %1 more").arg(hidden), Qt::transparent});
    }
    for (int step = 0; !shapes.heat.isEmpty() && step <= 4; ++step) {
        const auto [low, high] = shapes.heat;
        const QString value =
            display(chart.color.logarithmic ? low * std::pow(high / low, step / 4.0) : std::lerp(low, high, step / 4.0),
                    chart.color.unit);
        m_entries.push_back({step == 4 ? value + "  " + chart.color.label : value, Theme::heat(step / 4.0)});
    }
}

int Heading::titleHeight() const
{
    return m_title.isEmpty() ? 0 : QFontMetrics(m_titleFont).height() + 4;
}

std::vector<QRect> Heading::flow(int width) const
{
    const QFontMetrics metrics(m_font);
    std::vector<QRect> places;
    QPoint next(0, titleHeight());
    for (const Entry& entry : m_entries) {
        const QSize size(swatchWidth + metrics.horizontalAdvance(entry.text), metrics.height() + 2);
        if (next.x() > 0 && next.x() + size.width() > width)
            next = {0, next.y() + size.height()};
        places.emplace_back(next, size);
        next.rx() += size.width() + entryGap;
    }
    return places;
}

int Heading::heightFor(int width) const
{
    return m_entries.empty() ? titleHeight() : flow(width).back().bottom() + 1;
}

void Heading::paint(QPainter& painter, const QRect& area) const
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(m_titleFont);
    painter.setPen(m_theme.text);
    painter.drawText(area, Qt::AlignTop | Qt::TextSingleLine,
                     QFontMetrics(m_titleFont).elidedText(m_title, Qt::ElideRight, area.width()));

    painter.setFont(m_font);
    const std::vector<QRect> places = flow(area.width());
    for (std::size_t i = 0; i < places.size(); ++i) {
        const Entry& entry = m_entries[i];
        const QRect place = places[i].translated(area.topLeft());
        const QPointF center(place.left() + 9, QRectF(place).center().y());
        painter.setPen(isStroke(entry.kind) ? QPen(entry.color, 1.6, entry.dash, Qt::FlatCap) : QPen(Qt::NoPen));
        painter.setBrush(entry.kind == Layer::Kind::Band ? m_theme.tint(entry.color, 0.3) : entry.color);
        if (isStroke(entry.kind))
            painter.drawLine(center - QPointF(9, 0), center + QPointF(9, 0));
        else if (entry.kind == Layer::Kind::Points)
            painter.drawEllipse(center + QPointF(3, 0), 4, 4);
        else
            painter.drawRoundedRect(QRectF(center - QPointF(3, 5), QSizeF(11, 10)), 2, 2);
        painter.setPen(m_theme.mutedText);
        painter.drawText(place.adjusted(swatchWidth, 0, entryGap, 0), Qt::AlignVCenter | Qt::TextSingleLine,
                         entry.text);
    }
}

} // namespace headroom
