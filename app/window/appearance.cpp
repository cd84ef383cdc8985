#include "app/window/appearance.h"

#include "core/base/text.h"
#include "views/editors/style.h"
#include "views/pdf/font.h"

#include <QActionGroup>
#include <QApplication>
#include <QMenu>
#include <QSettings>

namespace headroom {
namespace {

void applyChosenTheme()
{
    // The first call sees the desktop's own palette.
    static const QPalette atStart = QApplication::palette();
    static const Theme& desktop = themeOf(atStart);
    const QString chosen = QSettings().value("theme").toString();
    applyTheme(chosen == "light" ? lightTheme() : chosen == "dark" ? darkTheme() : desktop);
}

} // namespace

void restoreAppearance()
{
    // First, as a new style brings back the system's own fonts for menus and tables.
    applyChosenTheme();
    useHeadroomFont();
}

void addThemeChoices(QMenu& menu)
{
    auto* group = new QActionGroup(&menu);
    for (const auto& [key, text] :
         {std::pair{"", tr("Desktop's Theme")}, {"light", tr("Light Theme")}, {"dark", tr("Dark Theme")}}) {
        QAction* action = menu.addAction(text, &menu, [choice = QString(key)] {
            QSettings().setValue("theme", choice);
            applyChosenTheme();
        });
        action->setCheckable(true);
        action->setChecked(QSettings().value("theme").toString() == key);
        group->addAction(action);
    }
}

} // namespace headroom
