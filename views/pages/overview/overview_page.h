#pragma once

#include "core/study/findings.h"

#include <QWidget>

class QStackedWidget;
class QVBoxLayout;

namespace headroom {

class EmptyState;
class Workspace;

// The shown scenario at a glance. Each figure and each answer leads to its study's page.
class OverviewPage : public QWidget {
    Q_OBJECT

public:
    explicit OverviewPage(Workspace& workspace, QWidget* parent = nullptr);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void runAndRefresh();
    void refresh();
    void addFigures(const std::vector<Figure>& figures);
    void addAnswers();

    Workspace& m_workspace;
    Findings m_findings;
    QStackedWidget* m_content;
    EmptyState* m_empty;
    QVBoxLayout* m_body;
};

} // namespace headroom
