#include "views/pdf/font.h"

#include <QApplication>
#include <QFont>

namespace headroom {

void useHeadroomFont()
{
    QFont font = QApplication::font();
    // The last is for Wine, whose own font has a name that Qt does not find.
    font.setFamilies({"Inter", font.family(), "Tahoma"});
    font.setPointSizeF(std::max(font.pointSizeF(), 9.75));
    // Shaping is a third of the time that a page takes to appear, and would turn "->" in a name into an arrow.
    font.setStyleStrategy(QFont::PreferNoShaping);
    QApplication::setFont(font);
}

} // namespace headroom
