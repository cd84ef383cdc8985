#include "views/charts/plot_parts.h"

#include "views/charts/ticks.h"

namespace headroom {
namespace {

constexpr int headingInset = 4;

class HeadingElement : public QCPLayoutElement {
public:
    explicit HeadingElement(Plot& plot) : QCPLayoutElement(&plot), m_plot(plot) {}

    QSize minimumOuterSizeHint() const override { return {0, height()}; }
    QSize maximumOuterSizeHint() const override { return {QWIDGETSIZE_MAX, height()}; }

protected:
    void draw(QCPPainter* painter) override
    {
        m_plot.heading().paint(*painter, rect().adjusted(headingInset, 0, -headingInset, 0));
    }

private:
    int height() const { return m_plot.heading().heightFor(m_plot.viewport().width() - 2 * headingInset); }

    Plot& m_plot;
};

class TilePainter : public QCPLayerable {
public:
    explicit TilePainter(Plot& plot) : QCPLayerable(&plot, "main"), m_plot(plot) {}

protected:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(false); }
    // The label of a bar that reaches the top may stand in the margin.
    QRect clipRect() const override
    {
        return m_plot.axisRect()->rect().adjusted(0, -m_plot.axisRect()->margins().top(), 0, 0);
    }

    void draw(QCPPainter* painter) override
    {
        const QRectF visible = m_plot.axisRect()->rect();
        painter->setFont(m_plot.font());
        std::vector<BarLabel> labels;
        for (const Tile& tile : m_plot.shapes().tiles) {
            const QRectF whole = m_plot.pixelsOf(tile);
            // A hair of room sets a tile off from its neighbour; cells overlap by one, or a PDF would show seams.
            const double insetX = !tile.outlined ? -0.3 : whole.width() > 4 ? 0.5 : whole.width() < 1 ? -0.5 : 0;
            const double insetY = !tile.outlined ? -0.3 : whole.height() > 4 ? 0.5 : 0;
            const QRectF shown = whole.adjusted(insetX, insetY, -insetX, -insetY) & visible;
            if (!shown.isEmpty())
                painter->fillRect(shown, tile.color);
            if (!tile.inside.isEmpty() && shown.width() > 16)
                drawInside(*painter, tile.inside, tile.color, shown);
            if (!tile.beyond.isEmpty())
                labels.push_back({&tile, shown, placeBeyond(painter->fontMetrics(), tile.beyond, whole)});
        }
        drawAllOrNone(*painter, labels);
    }

private:
    struct BarLabel {
        const Tile* tile = nullptr;
        QRectF bar;
        QRectF beyond;
    };

    static void drawInside(QPainter& painter, const QString& text, const QColor& fill, const QRectF& area)
    {
        const QFontMetrics metrics = painter.fontMetrics();
        const QString firstLine = text.section('\n', 0, 0);
        if (area.height() < metrics.ascent() + 1 || metrics.horizontalAdvance(firstLine) + 4 > area.width())
            return;
        painter.setPen(qGray(fill.rgb()) < 130 ? Qt::white : Qt::black);
        painter.drawText(area, Qt::AlignCenter | Qt::TextDontClip, firstLine);
    }

    QRectF placeBeyond(const QFontMetrics& metrics, const QString& text, const QRectF& bar) const
    {
        QRectF area({}, QSizeF(metrics.horizontalAdvance(text) + 2, metrics.ascent()));
        area.moveCenter(bar.center());
        if (m_plot.shapes().horizontal)
            area.moveLeft(bar.right() + 3);
        else
            area.moveBottom(bar.top() - 3);
        return area;
    }

    // Labels that would run into their neighbours are left to the hover text.
    void drawAllOrNone(QPainter& painter, std::vector<BarLabel> labels) const
    {
        const auto spanOf = [this](const BarLabel& label) {
            const QRectF& area = label.beyond;
            return m_plot.shapes().horizontal ? std::pair(area.top(), area.bottom())
                                              : std::pair(area.left(), area.right());
        };
        std::ranges::sort(labels, {}, spanOf);
        if (std::ranges::adjacent_find(
                labels, [](auto one, auto next) { return one.second > next.first; }, spanOf) != labels.end())
            return;
        const QRectF visible = clipRect();
        for (const auto& [tile, bar, beyond] : labels) {
            painter.setPen(m_plot.theme().text);
            if (m_plot.shapes().horizontal ? beyond.right() > visible.right() : beyond.top() < visible.top())
                drawInside(painter, tile->beyond, tile->color, bar);
            else
                painter.drawText(beyond, Qt::AlignCenter | Qt::TextDontClip, tile->beyond);
        }
    }

    Plot& m_plot;
};

class UnitTicker : public QCPAxisTicker {
public:
    UnitTicker(const QCPAxis& drawn, Axis axis) : m_drawn(drawn), m_axis(std::move(axis)) {}

    void generate(const QCPRange& range, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/,
                  QVector<double>& at, QVector<double>* subTicks, QVector<QString>* labels) override
    {
        // Ticks are made before the layout, so the room for them is judged from the whole plot.
        const QSize room = m_drawn.parentPlot()->viewport().size() - QSize(70, 85);
        const QFontMetrics metrics(m_drawn.tickLabelFont());
        const bool isAcross = m_drawn.orientation() == Qt::Horizontal;
        const bool isNamed = !m_axis.categories.isEmpty();
        const int spacing = metrics.height() * (isAcross ? (isNamed ? 3 : 6) : (isNamed ? 1 : 2));
        Ticks ticks = ticksFor(m_axis, range.lower, range.upper, (isAcross ? room.width() : room.height()) / spacing);
        if (isNamed) {
            const int width =
                isAcross ? room.width() / std::max<int>(1, static_cast<int>(ticks.at.size())) - 6 : room.width() / 3;
            const bool mayWrap = isAcross || room.height() >= 2 * metrics.height() * ticks.at.size();
            for (QString& label : ticks.labels)
                label = fitLabel(label, metrics, width, mayWrap).trimmed();
        }
        at = ticks.at;
        if (subTicks)
            subTicks->clear();
        if (labels)
            *labels = ticks.labels;
    }

private:
    static QString fitLabel(const QString& label, const QFontMetrics& metrics, int width, bool mayWrap)
    {
        qsizetype space = mayWrap && metrics.horizontalAdvance(label) > width ? label.indexOf(' ') : -1;
        for (qsizetype next = space; next > 0 && metrics.horizontalAdvance(label.first(next)) <= width;
             next = label.indexOf(' ', next + 1))
            space = next;
        if (space < 0) // Names such as hosts' often differ only in their ends.
            return metrics.elidedText(label, label.contains(' ') ? Qt::ElideRight : Qt::ElideMiddle, width);
        return metrics.elidedText(label.first(space), Qt::ElideRight, width) + '\n' +
               metrics.elidedText(label.sliced(space + 1), Qt::ElideRight, width);
    }

    const QCPAxis& m_drawn;
    Axis m_axis;
};

} // namespace

void addHeadingTo(Plot& plot)
{
    plot.plotLayout()->insertRow(0);
    plot.plotLayout()->addElement(0, 0, new HeadingElement(plot));
    plot.plotLayout()->setRowSpacing(0);
}

void addTilesTo(Plot& plot)
{
    new TilePainter(plot);
}

QSharedPointer<QCPAxisTicker> makeTicker(const QCPAxis& drawn, const Axis& axis)
{
    return QSharedPointer<UnitTicker>::create(drawn, axis);
}

} // namespace headroom
