#pragma once

#include "views/editors/workspace.h"
#include "views/pages/empty_state.h"

#include <QWidget>

class QHBoxLayout;
class QPushButton;
class QStackedWidget;

namespace headroom {

class ReportView;

// A row of controls above a report that is worked out in the background, and that can be exported as CSV.
class ResultPane : public QWidget {
    Q_OBJECT

public:
    // `key` names its background work, and begins the names of its CSV files.
    ResultPane(Workspace& workspace, QString key);

protected:
    Workspace& workspace() const { return m_workspace; }
    QHBoxLayout& controls() const { return *m_controls; }

    // In place of the report, and of one that is on its way.
    void showMessage(const QString& title, const QString& text, const EmptyState::Remedy& remedy = {});
    // `make` runs on another thread.
    void compute(const QString& label, const std::function<Report(const Progress&)>& make);

private:
    Workspace& m_workspace;
    QString m_key;
    QHBoxLayout* m_controls;
    QPushButton* m_export;
    QStackedWidget* m_content;
    ReportView* m_report;
    EmptyState* m_empty;
};

} // namespace headroom
