#include "views/pages/compare/compare_page.h"

#include "views/pages/compare/scenarios_pane.h"
#include "views/pages/compare/sweep_pane.h"
#include "views/pages/page_header.h"

#include <QBoxLayout>
#include <QStackedWidget>
#include <QTabBar>

namespace headroom {

ComparePage::ComparePage(Workspace& workspace, QWidget* parent) : QWidget(parent)
{
    auto* panes = new QStackedWidget;
    panes->addWidget(new ScenariosPane(workspace));
    panes->addWidget(new SweepPane(workspace));

    auto* tabs = new QTabBar;
    tabs->setObjectName("comparisons");
    tabs->setAccessibleName(tr("Kind of comparison"));
    tabs->setDrawBase(false);
    tabs->setUsesScrollButtons(false);
    tabs->addTab(tr("Scenarios"));
    tabs->addTab(tr("Sweep"));
    connect(tabs, &QTabBar::currentChanged, panes, &QStackedWidget::setCurrentIndex);

    QHBoxLayout* header = makePageHeader(tr("Compare"));
    header->addWidget(tabs);
    header->addStretch();
    makePageColumn(this, header)->addWidget(panes, 1);
}

} // namespace headroom
