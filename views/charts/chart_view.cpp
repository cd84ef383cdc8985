#include "views/charts/chart_view.h"

#include "views/charts/hover.h"
#include "views/charts/plot.h"
#include "views/charts/save_as.h"

#include <QBuffer>
#include <QClipboard>
#include <QPdfWriter>
#include <QToolButton>
#include <QToolTip>

namespace headroom {
namespace {

constexpr int leastDragPixels = 4;
constexpr double zoomStep = 1.4;
constexpr int exportScale = 2;

class MarkedBand : public QWidget {
public:
    explicit MarkedBand(QWidget* parent) : QWidget(parent) { setAttribute(Qt::WA_TransparentForMouseEvents); }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter painter(this);
        const QColor accent = themeOf(palette()).accent;
        painter.setPen(accent);
        painter.setBrush(QColor(accent.red(), accent.green(), accent.blue(), 40));
        painter.drawRect(rect().adjusted(0, -1, -1, 0));
    }
};

QByteArray chartAsPdf(const Chart& chart, QSize size)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setResolution(96);
    writer.setPageLayout({QPageSize(QSizeF(size) / 96, QPageSize::Inch), QPageLayout::Portrait, {}});
    QPainter painter(&writer);
    paintChart(painter, {{}, size}, chart);
    painter.end();
    return buffer.data();
}

} // namespace

ChartView::ChartView(QWidget* parent)
    : QWidget(parent), m_plot(new Plot(this)), m_band(new MarkedBand(this)), m_reset(new QToolButton(this))
{
    m_plot->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_plot->setFocusPolicy(Qt::NoFocus);
    m_band->hide();
    m_reset->setText(tr("Reset zoom"));
    m_reset->hide();
    connect(m_reset, &QToolButton::clicked, this, &ChartView::resetZoom);
    connect(m_plot, &QCustomPlot::afterReplot, this, &ChartView::placeOverlays);

    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setMinimumSize(220, 150);
    addCommands();
    setChart({});
}

void ChartView::addCommands()
{
    const auto add = [this](const QString& text, const QKeySequence& keys, auto&& act) {
        addAction(text, keys, this, act)->setShortcutContext(Qt::WidgetShortcut);
    };
    const auto area = [this] { return QRectF(m_plot->axisRect()->rect()); };
    const auto pan = [=, this](double share) {
        zoomToPixels(area().left() + share * area().width(), area().right() + share * area().width());
    };
    add(tr("Zoom In"), Qt::Key_Plus, [=, this] { zoomBy(zoomStep, area().center().x()); });
    add(tr("Zoom Out"), Qt::Key_Minus, [=, this] { zoomBy(1 / zoomStep, area().center().x()); });
    add(tr("Move Left"), Qt::Key_Left, [=] { pan(-0.25); });
    add(tr("Move Right"), Qt::Key_Right, [=] { pan(0.25); });
    add(tr("Reset Zoom"), Qt::Key_0, [this] { resetZoom(); });
    add(tr("Copy Chart"), QKeySequence::Copy,
        [this] { QApplication::clipboard()->setPixmap(m_plot->toPixmap(0, 0, exportScale)); });
    add(tr("Save Chart As…"), {}, [this] { saveAs(); });
}

const Chart& ChartView::chart() const
{
    return m_plot->chart();
}

void ChartView::setChart(Chart chart, bool keepZoom)
{
    const QCPRange shown = m_plot->xAxis->range();
    setAccessibleName(chart.title);
    m_plot->setChart(std::move(chart), themeOf(palette()), fontInfo().pixelSize() - 1);
    m_zoomed = m_zoomed && keepZoom;
    if (m_zoomed)
        m_plot->xAxis->setRange(shown);
    m_plot->redrawWhenSeen();
    updateGeometry();
}

void ChartView::resetZoom()
{
    m_zoomed = false;
    m_plot->resetRanges();
    m_plot->redrawWhenSeen();
    emit xRangeChanged(m_plot->shapes().x.low, m_plot->shapes().x.high);
}

void ChartView::setBrushable(bool brushable)
{
    m_brushable = brushable;
    setCursor(brushable ? Qt::CrossCursor : Qt::ArrowCursor);
}

void ChartView::clearBrush()
{
    m_marked.reset();
    placeOverlays();
}

QSize ChartView::sizeHint() const
{
    const int line = fontMetrics().height();
    const auto rows = static_cast<int>(std::min<qsizetype>(chart().y.categories.size(), 1000));
    return {24 * line, std::clamp(rows * line + 7 * line, 15 * line, 30 * line)};
}

void ChartView::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)
        setChart(chart(), true);
    QWidget::changeEvent(event);
}

void ChartView::resizeEvent(QResizeEvent* /*event*/)
{
    m_plot->setGeometry(rect());
}

void ChartView::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton)
        m_dragStart = event->pos().x();
}

void ChartView::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_dragStart)
        return QToolTip::showText(event->globalPosition().toPoint(), hoverText(*m_plot, event->pos()), this);
    if (std::abs(event->pos().x() - *m_dragStart) < leastDragPixels)
        return;
    const QRect area = m_plot->axisRect()->rect();
    const auto xAt = [&](int pixel) {
        return m_plot->xAxis->pixelToCoord(std::clamp(pixel, area.left(), area.right() + 1));
    };
    m_marked = std::minmax({xAt(*m_dragStart), xAt(event->pos().x())});
    placeOverlays();
    if (m_brushable)
        emit brushed(m_marked->first, m_marked->second);
}

void ChartView::mouseReleaseEvent(QMouseEvent* event)
{
    if (!m_dragStart)
        return;
    mouseMoveEvent(event);
    const bool isClick = std::abs(event->pos().x() - *std::exchange(m_dragStart, {})) < leastDragPixels;
    if (m_brushable && !isClick)
        return;
    const auto marked = std::exchange(m_marked, {});
    placeOverlays();
    if (m_brushable && marked)
        emit brushCleared();
    else if (marked && !isClick)
        showRange(marked->first, marked->second);
}

void ChartView::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    resetZoom();
}

// The bare wheel is left to scroll the page.
void ChartView::wheelEvent(QWheelEvent* event)
{
    event->setAccepted(event->modifiers().testFlag(Qt::ControlModifier));
    if (event->isAccepted())
        zoomBy(std::pow(zoomStep, event->angleDelta().y() / 120.0), event->position().x());
}

void ChartView::zoomBy(double factor, double aboutPixel)
{
    const QRectF area = m_plot->axisRect()->rect();
    zoomToPixels(aboutPixel + (area.left() - aboutPixel) / factor, aboutPixel + (area.right() - aboutPixel) / factor);
}

void ChartView::zoomToPixels(double left, double right)
{
    const Extent whole = m_plot->shapes().x;
    const QCPRange range =
        QCPRange(m_plot->xAxis->pixelToCoord(left), m_plot->xAxis->pixelToCoord(right)).bounded(whole.low, whole.high);
    if (range.size() >= whole.high - whole.low)
        resetZoom();
    else
        showRange(range.lower, range.upper);
}

void ChartView::showRange(double from, double to)
{
    if (!QCPRange::validRange(from, to))
        return;
    m_zoomed = true;
    m_plot->xAxis->setRange(from, to);
    m_plot->redrawWhenSeen();
    emit xRangeChanged(from, to);
}

void ChartView::placeOverlays()
{
    m_reset->adjustSize();
    m_reset->move(width() - m_reset->width(), 0);
    m_reset->setVisible(m_zoomed);
    m_band->setVisible(m_marked.has_value());
    if (m_marked) {
        const QRectF band = m_plot->pixelsOf(
            {m_marked->first, m_plot->yAxis->range().lower, m_marked->second, m_plot->yAxis->range().upper});
        m_band->setGeometry((band & m_plot->axisRect()->rect()).toAlignedRect());
    }
}

void ChartView::saveAs()
{
    const auto content = [this](const QString& path) {
        if (path.endsWith(".pdf", Qt::CaseInsensitive))
            return chartAsPdf(chart(), size());
        QBuffer picture;
        m_plot->toPixmap(0, 0, exportScale).save(&picture, "PNG");
        return picture.data();
    };
    saveFileAs(this, "chart.png", content, tr("Picture or PDF (*.png *.pdf)"));
}

} // namespace headroom
