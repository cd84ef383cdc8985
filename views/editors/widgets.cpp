#include "views/editors/widgets.h"

#include "views/charts/theme.h"

#include <QHeaderView>
#include <QPainter>
#include <QScreen>
#include <QStyleOptionButton>
#include <QTableView>

namespace headroom {

QLabel* plainLabel(const QString& text, TextStyle style)
{
    static constexpr std::array sizes{1.0, 1.0, 1.05, 1.3, 1.55, 1.9}; // in the order of TextStyle
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setWordWrap(style != TextStyle::Figure && style != TextStyle::Title);
    if (style == TextStyle::Muted) {
        label->setForegroundRole(QPalette::PlaceholderText);
    } else if (style != TextStyle::Body) {
        QFont font = label->font();
        font.setPointSizeF(label->fontInfo().pointSizeF() * sizes[static_cast<int>(style)]);
        font.setWeight(style == TextStyle::Headline ? QFont::Medium : QFont::DemiBold);
        label->setFont(font);
    }
    return label;
}

QString plainTooltip(const QString& text)
{
    return text.isEmpty() ? text : "<p>" + text.toHtmlEscaped().replace('\n', "<br>") + "</p>";
}

QString plainCaption(QString text)
{
    return text.replace('&', "&&");
}

QPushButton* makeButton(const QString& text, const std::function<void()>& act)
{
    auto* button = new QPushButton(text);
    button->setAutoDefault(false);
    QObject::connect(button, &QPushButton::clicked, button, act);
    return button;
}

QScrollArea* scrolling(QWidget* content)
{
    auto* area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setWidgetResizable(true);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidget(content);
    return area;
}

void clearLayout(QLayout& layout)
{
    while (const std::unique_ptr<QLayoutItem> item{layout.takeAt(0)}) {
        if (item->layout())
            clearLayout(*item->layout());
        if (QWidget* widget = item->widget()) {
            widget->hide();
            widget->deleteLater();
        }
    }
}

void setUpTable(QTableView& view)
{
    view.setAlternatingRowColors(true);
    view.setShowGrid(false);
    view.setWordWrap(false);
    view.setTabKeyNavigation(false);
    view.setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    view.verticalHeader()->hide();
    view.verticalHeader()->setDefaultSectionSize(view.fontMetrics().height() + 10);
    view.horizontalHeader()->setHighlightSections(false);
    view.horizontalHeader()->setDefaultSectionSize(view.horizontalHeader()->minimumSectionSize());
    view.horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    view.horizontalHeader()->setSortIndicatorClearable(true);
    view.setSortingEnabled(true);
}

// Measuring text is slow, so only the longest few texts are measured, among the first rows and a sample of the rest.
void widenColumns(QTableView& view, const QAbstractItemModel& model, int firstRow)
{
    constexpr int rowsRead = 100;
    constexpr qsizetype textsMeasured = 4;

    const QFontMetrics metrics = view.fontMetrics();
    const int padding =
        2 * view.style()->pixelMetric(QStyle::PM_FocusFrameHMargin, nullptr, &view) + metrics.averageCharWidth() + 4;
    for (int column = 0; column < model.columnCount(); ++column) {
        QStringList texts;
        for (int row = firstRow; row < model.rowCount();
             row += row < firstRow + rowsRead ? 1 : 1 + model.rowCount() / rowsRead)
            texts << model.index(row, column).data().toString();
        std::ranges::sort(texts, std::greater(), &QString::size);
        int width = 0;
        for (const QString& text : texts.mid(0, textsMeasured))
            width = std::max(width, metrics.horizontalAdvance(text) + padding);
        width = std::max(std::min(width, 50 * metrics.averageCharWidth()),
                         view.horizontalHeader()->sectionSizeHint(column));
        if (width > view.columnWidth(column))
            view.setColumnWidth(column, width);
    }
}

void resizeWithinScreen(QWidget& window, QSize wanted)
{
    constexpr QSize frame(16, 48);
    window.resize(wanted.boundedTo(window.screen()->availableSize() - frame));
}

void finishTyping(const QWidget& window)
{
    if (QWidget* typing = window.focusWidget()) {
        typing->clearFocus();
        // A cell's editor closes when it loses the focus.
        (typing->isHidden() ? typing->parentWidget() : typing)->setFocus();
    }
}

Card::Card(QWidget* content, Mood mood) : m_column(new QVBoxLayout(this)), m_mood(mood)
{
    m_column->setContentsMargins(12, 10, 12, 10);
    if (content)
        m_column->addWidget(content);
}

void Card::paintEvent(QPaintEvent* /*event*/)
{
    const Theme& theme = themeOf(palette());
    const QColor mood = m_mood == Mood::Alarm ? theme.alarm : theme.warning;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(hasFocus() ? theme.accent : m_mood == Mood::Plain ? theme.line : theme.tint(mood, 0.4));
    painter.setBrush(m_mood == Mood::Plain ? theme.surface : theme.tint(mood, 0.09));
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
}

void PrimaryButton::paintEvent(QPaintEvent* event)
{
    if (!isEnabled())
        return QPushButton::paintEvent(event);
    const Theme& theme = themeOf(palette());
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(hasFocus() ? theme.text : theme.accent, 1));
    painter.setBrush(isDown() ? theme.accent.darker(120) : underMouse() ? theme.accent.lighter(112) : theme.accent);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    painter.setPen(theme.surface);
    painter.drawText(rect(), Qt::AlignCenter | Qt::TextHideMnemonic, text());
}

} // namespace headroom
