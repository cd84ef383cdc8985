#pragma once

#include "app/window/main_window.h"
#include "tests/support/files.h"

class QAbstractButton;
class QTableView;

namespace headroom::test {

// Uses a real main window as a person would. Whatever it cannot find throws, which fails the test. Settings and crash
// snapshots go to a temporary folder.
class Driver {
public:
    Driver();

    MainWindow& window() { return *m_window; }
    Document& document() { return m_window->document(); }
    ProjectSession& session() { return m_window->session(); }
    const Scratch& scratch() const { return m_scratch; }

    // Waits until no background job is left.
    void settle();
    // As if dropped on the window; then settles.
    void open(const QStringList& paths);
    // Clicks the sidebar's entry; then settles.
    void goTo(const QString& title);

    // The visible widget of this type with this object name, accessible name or text; with no name, the first. An open
    // dialog is searched in place of the window.
    template <class Widget>
    Widget& find(const QString& name = {})
    {
        return *static_cast<Widget*>(findWidget(Widget::staticMetaObject, name));
    }

    // These settle afterwards.
    void click(const QString& button);
    void clickTab(const QString& textStart);
    void trigger(const QString& actionStart);
    void chooseFromMenu(const QString& button, const QString& actionStart);
    void type(const QString& lineEdit, const QString& text);
    void pick(const QString& comboBox, const QString& text);
    void typeIntoCell(const QString& table, int row, const QString& header, const QString& text);

    // Answers the next file dialog with this path.
    void answerFileDialog(const QString& path);

    // The number on the card of the figure with this key.
    QString figure(const QString& key);
    QString cell(const QString& table, int row, const QString& header);
    // The banner's message; empty if there is none.
    QString error() const;
    // All visible labels, a line each.
    QString visibleText();

private:
    QWidget* top();
    QWidget* findWidget(const QMetaObject& type, const QString& name);

    Scratch m_scratch;
    std::unique_ptr<MainWindow> m_window;
};

// Throws if the table has no such column.
QModelIndex cellIndex(const QTableView& view, int row, const QString& header);
void clickCell(QTableView& view, const QModelIndex& index, Qt::KeyboardModifiers modifiers = {});

} // namespace headroom::test
