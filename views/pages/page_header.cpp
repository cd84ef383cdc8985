#include "views/pages/page_header.h"

#include "views/editors/widgets.h"

namespace headroom {

QHBoxLayout* makePageHeader(const QString& title)
{
    auto* header = new QHBoxLayout;
    header->setContentsMargins(pageMargin, 10, pageMargin, 6);
    header->setSpacing(8);
    header->addWidget(plainLabel(title, TextStyle::Title));
    header->addSpacing(8);
    return header;
}

QVBoxLayout* makePageColumn(QWidget* page, QHBoxLayout* header)
{
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(header);
    return column;
}

} // namespace headroom
