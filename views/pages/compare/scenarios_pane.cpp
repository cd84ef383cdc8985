#include "views/pages/compare/scenarios_pane.h"

#include "core/study/compare.h"
#include "views/pages/compare/scenario_choice.h"
#include "views/pages/overview/current_findings.h"

#include <QBoxLayout>

namespace headroom {

ScenariosPane::ScenariosPane(Workspace& workspace)
    : ResultPane(workspace, "compare"),
      m_choice(new ScenarioChoice(workspace, ScenarioChoice::Lead::First, tr("Against"), Qt::Horizontal))
{
    controls().addWidget(m_choice);
    controls().addStretch();
    connect(m_choice, &ScenarioChoice::changed, this, &ScenariosPane::refresh);
    connect(&workspace, &Workspace::resultsChanged, this, &ScenariosPane::refresh, Qt::QueuedConnection);
}

void ScenariosPane::showEvent(QShowEvent* /*event*/)
{
    refresh();
}

void ScenariosPane::refresh()
{
    if (!isVisible())
        return;
    const std::vector<StoredScenario> chosen = m_choice->chosen();
    if (chosen.size() < 2) {
        m_compared.clear();
        return showMessage(tr("What if?"),
                           tr("Comparing takes two scenarios. Clone this one, change an input, and come back."),
                           {tr("Clone Scenario"),
                            [this] { workspace().addAndShow(tr("Clone Scenario"), workspace().scenario().json); }});
    }
    std::vector<Findings> all;
    bool working = false;
    for (const StoredScenario& scenario : chosen) {
        runMainStudies(workspace(), scenario.id);
        working = working || isWorkingOn(workspace(), scenario.id);
        all.push_back(currentFindings(workspace(), scenario));
    }
    if (std::ranges::equal(all, m_compared, sameFindings))
        return;
    m_compared = all;
    if (working)
        return showMessage(tr("Running the scenarios"), tr("Working…"));
    compute(tr("Comparing"), [all](const Progress& progress) { return compareScenarios(all, progress); });
}

} // namespace headroom
