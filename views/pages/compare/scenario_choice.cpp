#include "views/pages/compare/scenario_choice.h"

#include "views/editors/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QMenu>

namespace headroom {

ScenarioChoice::ScenarioChoice(Workspace& workspace, Lead lead, const QString& leadLabel, Qt::Orientation orientation)
    : m_workspace(workspace), m_usualLead(lead), m_lead(new QComboBox), m_others(new QPushButton)
{
    auto* label = new QLabel(leadLabel);
    label->setBuddy(m_lead);
    m_lead->setObjectName("lead");
    m_lead->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_lead->setMinimumContentsLength(16);
    m_others->setObjectName("others");
    m_others->setAutoDefault(false);
    m_others->setMenu(new QMenu(m_others));
    auto* layout =
        new QBoxLayout(orientation == Qt::Horizontal ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom, this);
    layout->setContentsMargins({});
    for (QWidget* part : std::initializer_list<QWidget*>{label, m_lead, m_others})
        layout->addWidget(part);

    connect(m_lead, &QComboBox::currentIndexChanged, this, [this] {
        m_picked = m_lead->currentData().toInt();
        announce();
    });
    connect(m_others->menu(), &QMenu::aboutToShow, this, &ScenarioChoice::fillMenu);
    connect(&workspace, &Workspace::changed, this, &ScenarioChoice::refill);
    refill();
}

std::vector<StoredScenario> ScenarioChoice::chosen() const
{
    const auto leads = [this](const StoredScenario& scenario) { return m_lead->currentData() == scenario.id; };
    std::vector<StoredScenario> scenarios = m_workspace.project().scenarios;
    std::erase_if(scenarios, [&](const StoredScenario& one) { return m_leftOut.contains(one.id) && !leads(one); });
    std::ranges::stable_partition(scenarios, leads);
    return scenarios;
}

void ScenarioChoice::refill()
{
    QSignalBlocker whileFilling(m_lead);
    m_lead->clear();
    for (const StoredScenario& scenario : m_workspace.project().scenarios)
        m_lead->addItem(scenario.name(), scenario.id);
    const int picked = m_picked ? m_lead->findData(*m_picked) : -1;
    const int usual = m_usualLead == Lead::First ? 0 : m_lead->findData(m_workspace.scenario().id);
    m_lead->setCurrentIndex(picked >= 0 ? picked : usual);
    whileFilling.unblock();
    announce();
}

void ScenarioChoice::fillMenu()
{
    QMenu& menu = *m_others->menu();
    menu.clear();
    for (const StoredScenario& scenario : m_workspace.project().scenarios) {
        if (m_lead->currentData() == scenario.id)
            continue;
        QAction* action = menu.addAction(plainCaption(scenario.name()), this, [this, id = scenario.id] {
            if (m_leftOut.erase(id) == 0)
                m_leftOut.insert(id);
            announce();
        });
        action->setCheckable(true);
        action->setChecked(!m_leftOut.contains(scenario.id));
    }
}

void ScenarioChoice::announce()
{
    const int others = m_lead->count() - 1;
    m_others->setEnabled(others > 0);
    m_others->setText(tr("Other scenarios: %1 of %2").arg(chosen().size() - 1).arg(others));
    emit changed();
}

} // namespace headroom
