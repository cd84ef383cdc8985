#include "views/pages/report/figure_cards.h"

#include <QGridLayout>

namespace headroom {

FigureCard::FigureCard(const Figure& figure, TextStyle style)
    : m_value(plainLabel(display(figure.value, figure.unit), style)), m_fullSize(m_value->font())
{
    setObjectName(figure.key);
    setAccessibleName(figure.label + ": " + m_value->text());
    setToolTip(plainTooltip(figure.help));
    m_value->setWordWrap(false);
    m_value->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_value->setFixedHeight(m_value->sizeHint().height());
    m_value->setTextInteractionFlags(Qt::TextSelectableByMouse);
    setMinimumWidth(110);

    column().setSpacing(2);
    column().addWidget(plainLabel(figure.label));
    column().addWidget(m_value);
    if (!figure.note.isEmpty())
        column().addWidget(plainLabel(figure.note, TextStyle::Muted));
    column().addStretch();
}

// A number is never cut short: it shrinks to fit.
void FigureCard::resizeEvent(QResizeEvent* /*event*/)
{
    const double needed = QFontMetricsF(m_fullSize).horizontalAdvance(m_value->text()) * 1.04;
    QFont font = m_fullSize;
    font.setPointSizeF(m_fullSize.pointSizeF() *
                       std::clamp(column().contentsRect().width() / std::max(needed, 1.0), 0.4, 1.0));
    m_value->setFont(font);
}

QWidget* makeFigureCards(const std::vector<Figure>& figures, TextStyle style)
{
    constexpr int mostInRow = 5;
    auto* holder = new QWidget;
    auto* grid = new QGridLayout(holder);
    grid->setContentsMargins({});
    grid->setSpacing(cardGap);
    const auto count = static_cast<int>(figures.size());
    const int rows = std::max(1, (count + mostInRow - 1) / mostInRow);
    const int columns = std::max(3, (count + rows - 1) / rows);
    for (int i = 0; i < count; ++i)
        grid->addWidget(new FigureCard(figures[i], style), i / columns, i % columns);
    for (int column = 0; column < columns; ++column)
        grid->setColumnStretch(column, 1);
    return holder;
}

} // namespace headroom
