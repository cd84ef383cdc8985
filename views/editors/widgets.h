#pragma once

#include <QBoxLayout>
#include <QFrame>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>

class QAbstractItemModel;
class QTableView;

namespace headroom {

constexpr int pageMargin = 16;
constexpr int cardGap = 12;

enum class TextStyle { Body, Muted, Heading, Headline, Title, Figure };

// A wrapping label that never takes its text for markup.
QLabel* plainLabel(const QString& text, TextStyle style = TextStyle::Body);
// For setToolTip(): wraps, and keeps text as text.
QString plainTooltip(const QString& text);
// For buttons, tabs and menus, where "&" would mark a shortcut.
QString plainCaption(QString text);

QPushButton* makeButton(const QString& text, const std::function<void()>& act);

// Scrolls `content` up and down, without a frame.
QScrollArea* scrolling(QWidget* content);
// Deletes the layout's widgets once the event at hand is done.
void clearLayout(QLayout& layout);
// The look and keys that all tables share.
void setUpTable(QTableView& view);
// Makes the columns wide enough for their headers and for the rows of `model` from `firstRow` on. `model` is the one
// behind any filter.
void widenColumns(QTableView& view, const QAbstractItemModel& model, int firstRow = 0);

// Resizes a window, but leaves room on a small screen for the frame that the desktop puts around it.
void resizeWithinScreen(QWidget& window, QSize wanted);

// Makes an edit of the value that is being typed, if there is one. Shortcuts and menus do not take the focus from it.
void finishTyping(const QWidget& window);

// A rounded panel with a column of content.
class Card : public QFrame {
    Q_OBJECT

public:
    enum class Mood { Plain, Notice, Alarm };

    explicit Card(QWidget* content = nullptr, Mood mood = Mood::Plain);

    QVBoxLayout& column() { return *m_column; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QVBoxLayout* m_column;
    Mood m_mood;
};

// The accent-colored button of a page's main action.
class PrimaryButton : public QPushButton {
public:
    using QPushButton::QPushButton;

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace headroom
