#pragma once

#include "views/editors/workspace.h"

#include <QStackedWidget>

class QLabel;
class QMenu;
class QPushButton;
class QTabBar;

namespace headroom {

class ExclusionList;
class ReportView;
class TraceList;
class TracePlots;

// The project's traces: what they hold, how good they are, and where they come from.
class TracesPage : public QStackedWidget {
    Q_OBJECT

public:
    explicit TracesPage(Workspace& workspace, QWidget* parent = nullptr);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeListPane();
    QWidget* makeDetail();
    QMenu* makeSourceMenu();
    // The first picked one. There must be a trace.
    const StoredTrace& shown() const;
    void refresh();
    void offerUse();
    void showQuality();
    void use();
    void replaceSources();
    void rename();
    void remove();

    Workspace& m_workspace;
    TraceList* m_list;
    QLabel* m_summary;
    QPushButton* m_use;
    QTabBar* m_tabs;
    QStackedWidget* m_tabPages;
    TracePlots* m_plots;
    ReportView* m_quality;
    ExclusionList* m_exclusions;
    std::optional<std::pair<quint64, ReadOptions>> m_inspected; // the data and recipe that m_quality is about
};

} // namespace headroom
