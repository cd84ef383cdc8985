#pragma once

#include <QBoxLayout>

namespace headroom {

// The row at the top of a page: its title, to which the page adds its buttons.
QHBoxLayout* makePageHeader(const QString& title);

// A page's column, without margins, with the header as its first row.
QVBoxLayout* makePageColumn(QWidget* page, QHBoxLayout* header);

} // namespace headroom
