#include "tests/window/driver.h"

#include "app/window/appearance.h"
#include "views/pages/report/figure_cards.h"

#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QMenuBar>
#include <QTabBar>
#include <QTableView>
#include <QTest>

namespace headroom::test {
namespace {

constexpr int patienceMs = 300'000;

[[noreturn]] void giveUp(const QString& what)
{
    qWarning("%s", qPrintable(what));
    throw Error(what);
}

QString withoutMnemonic(QString text)
{
    return text.remove('&');
}

void isolateSettings()
{
    // A test's child process shares its parent's folder.
    static const QTemporaryDir home;
    if (!qEnvironmentVariableIsSet("HEADROOM_TEST_HOME"))
        for (const char* variable : {"HEADROOM_TEST_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"})
            qputenv(variable, home.path().toLocal8Bit());
    QCoreApplication::setOrganizationName("headroom");
    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
}

void triggerAmong(const QList<QAction*>& actions, const QString& textStart)
{
    for (QAction* action : actions)
        if (action->isEnabled() && !action->menu() && withoutMnemonic(action->text()).startsWith(textStart))
            return action->trigger();
    giveUp("No enabled action starts with " + textStart);
}

// Tests type what no key of the keyboard has, too.
void replaceText(QLineEdit& line, const QString& text)
{
    line.setFocus();
    line.selectAll();
    line.insert(text);
    QTest::keyClick(&line, Qt::Key_Return);
}

} // namespace

Driver::Driver()
{
    isolateSettings();
    restoreAppearance();
    m_window = std::make_unique<MainWindow>();
    m_window->resize(1280, 720);
    m_window->show();
    if (!QTest::qWaitForWindowActive(m_window.get()))
        giveUp("The window did not appear");
}

void Driver::settle()
{
    // A finished job may start another through a queued call, so idleness must last.
    for (int quietTurns = 0; quietTurns < 3;) {
        QTest::qWait(1);
        quietTurns = document().jobs().isIdle() ? quietTurns + 1 : 0;
        if (!QTest::qWaitFor([this] { return document().jobs().isIdle(); }, patienceMs))
            giveUp("Background work did not end");
    }
}

void Driver::open(const QStringList& paths)
{
    m_window->openPaths(paths);
    settle();
}

void Driver::goTo(const QString& title)
{
    auto& sidebar = find<QListWidget>("sidebar");
    const QList<QListWidgetItem*> items = sidebar.findItems(title, Qt::MatchStartsWith);
    if (items.isEmpty())
        giveUp("No page " + title);
    QTest::mouseClick(sidebar.viewport(), Qt::LeftButton, {}, sidebar.visualItemRect(items.front()).center());
    settle();
}

QWidget* Driver::top()
{
    QWidget* modal = QApplication::activeModalWidget();
    return modal ? modal : m_window.get();
}

QWidget* Driver::findWidget(const QMetaObject& type, const QString& name)
{
    for (QWidget* widget : top()->findChildren<QWidget*>()) {
        const bool isNamed = name.isEmpty() || widget->objectName() == name || widget->accessibleName() == name ||
                             withoutMnemonic(widget->property("text").toString()) == name;
        if (isNamed && widget->isVisible() && type.cast(widget))
            return widget;
    }
    giveUp(QString("No visible %1 \"%2\" beside:\n%3").arg(type.className(), name, visibleText()));
}

void Driver::click(const QString& button)
{
    auto& found = find<QAbstractButton>(button);
    if (!found.isEnabled())
        giveUp(button + " is disabled");
    QTest::mouseClick(&found, Qt::LeftButton, {}, {8, found.height() / 2});
    settle();
}

void Driver::clickTab(const QString& textStart)
{
    for (QTabBar* tabs : top()->findChildren<QTabBar*>()) {
        for (int index = 0; tabs->isVisible() && index < tabs->count(); ++index) {
            if (tabs->tabText(index).startsWith(textStart)) {
                QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(index).center());
                tabs->setCurrentIndex(index); // it may have been scrolled out of reach
                return settle();
            }
        }
    }
    giveUp("No tab starts with " + textStart);
}

void Driver::trigger(const QString& actionStart)
{
    QList<QAction*> actions;
    for (const QAction* title : m_window->menuBar()->actions())
        actions << title->menu()->actions();
    triggerAmong(actions + m_window->findChildren<QAction*>(), actionStart);
    settle();
}

void Driver::chooseFromMenu(const QString& button, const QString& actionStart)
{
    auto& found = find<QPushButton>(button);
    if (!found.isEnabled() || !found.menu())
        giveUp(button + " opens no menu");
    emit found.menu()->aboutToShow();
    triggerAmong(found.menu()->actions(), actionStart);
    settle();
}

void Driver::type(const QString& lineEdit, const QString& text)
{
    replaceText(find<QLineEdit>(lineEdit), text);
    settle();
}

void Driver::pick(const QString& comboBox, const QString& text)
{
    auto& box = find<QComboBox>(comboBox);
    const int index = box.findText(text);
    if (index < 0)
        giveUp(comboBox + " does not offer " + text);
    box.setCurrentIndex(index);
    emit box.activated(index);
    settle();
}

void Driver::typeIntoCell(const QString& table, int row, const QString& header, const QString& text)
{
    auto& view = find<QTableView>(table);
    const QModelIndex index = cellIndex(view, row, header);
    if (view.currentIndex() != index || !view.selectionModel()->isSelected(index))
        clickCell(view, index);
    QTest::keyClick(&view, Qt::Key_F2);
    const auto* picker = qobject_cast<QComboBox*>(view.indexWidget(index));
    auto* editor = picker ? picker->lineEdit() : qobject_cast<QLineEdit*>(view.indexWidget(index));
    if (!editor)
        giveUp(header + " is not typed into");
    replaceText(*editor, text);
    settle();
}

void Driver::answerFileDialog(const QString& path)
{
    auto* watch = new QTimer(m_window.get());
    QObject::connect(watch, &QTimer::timeout, watch, [=] {
        if (auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
            watch->stop();
            dialog->setOption(QFileDialog::DontConfirmOverwrite);
            dialog->findChild<QLineEdit*>("fileNameEdit")->setText(path);
            static_cast<QDialog*>(dialog)->accept();
        }
    });
    watch->start(5);
}

QString Driver::figure(const QString& key)
{
    return find<FigureCard>(key).valueText();
}

QString Driver::cell(const QString& table, int row, const QString& header)
{
    return cellIndex(find<QTableView>(table), row, header).data().toString();
}

QString Driver::error() const
{
    const auto* banner = m_window->findChild<QLabel*>("error");
    return banner->isVisible() ? banner->text() : QString();
}

QString Driver::visibleText()
{
    QStringList lines;
    for (const QLabel* label : top()->findChildren<QLabel*>())
        if (label->isVisible() && !label->text().isEmpty())
            lines << label->text();
    return lines.join('\n');
}

QModelIndex cellIndex(const QTableView& view, int row, const QString& header)
{
    const QAbstractItemModel& model = *view.model();
    for (int column = 0; column < model.columnCount(); ++column)
        if (model.headerData(column, Qt::Horizontal).toString().startsWith(header) && row < model.rowCount())
            return model.index(row, column);
    giveUp(QString("No cell in row %1 under %2").arg(row).arg(header));
}

void clickCell(QTableView& view, const QModelIndex& index, Qt::KeyboardModifiers modifiers)
{
    view.scrollTo(index);
    QTest::mouseClick(view.viewport(), Qt::LeftButton, modifiers, view.visualRect(index).center());
}

} // namespace headroom::test
