#pragma once

#include "core/report/report.h"

#include <QScrollArea>

class QTabBar;
class QVBoxLayout;

namespace headroom {

// Any Report: its answer and figures, then a tab for each section and one for its risks and notices.
class ReportView : public QScrollArea {
    Q_OBJECT

public:
    explicit ReportView(QWidget* parent = nullptr);

    const std::shared_ptr<const Report>& report() const { return m_report; }
    // Stays on the tab and the gallery item of the same name. Null clears it.
    void setReport(std::shared_ptr<const Report> report);

private:
    void showSection();
    void addSection(const Section& section);
    void addNotes();

    std::shared_ptr<const Report> m_report;
    QVBoxLayout* m_head;
    QTabBar* m_tabs;
    QVBoxLayout* m_body;
    QString m_chosenTab;
    QString m_chosenItem;
};

} // namespace headroom
