#pragma once

#include <QWidget>

class QLabel;
class QPushButton;

namespace headroom {

class Workspace;

// What an empty page shows: what it needs, and a way to get it.
class EmptyState : public QWidget {
    Q_OBJECT

public:
    struct Remedy {
        QString button; // without it, there is none
        std::function<void()> act;
    };

    explicit EmptyState(QWidget* parent = nullptr);

    void setMessage(const QString& title, const QString& text, const Remedy& remedy = {});

private:
    QLabel* m_title;
    QLabel* m_text;
    QPushButton* m_button;
    std::function<void()> m_act;
};

EmptyState::Remedy importRemedy(Workspace& workspace);

} // namespace headroom
