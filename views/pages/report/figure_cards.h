#pragma once

#include "core/report/report.h"
#include "views/editors/widgets.h"

namespace headroom {

// One large number with its label and note. Its object name is the figure's key.
class FigureCard : public Card {
    Q_OBJECT

public:
    explicit FigureCard(const Figure& figure, TextStyle style = TextStyle::Figure);

    QString valueText() const { return m_value->text(); }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QLabel* m_value;
    QFont m_fullSize;
};

// Cards in even rows of up to five.
QWidget* makeFigureCards(const std::vector<Figure>& figures, TextStyle style = TextStyle::Figure);

} // namespace headroom
