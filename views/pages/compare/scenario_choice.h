#pragma once

#include "views/editors/workspace.h"

#include <QPushButton>

#include <set>

class QComboBox;

namespace headroom {

// Picks a leading scenario, and which others stand beside it.
class ScenarioChoice : public QWidget {
    Q_OBJECT

public:
    // Which one leads until the user picks.
    enum class Lead { First, Shown };

    ScenarioChoice(Workspace& workspace, Lead lead, const QString& leadLabel, Qt::Orientation orientation);

    // The leading one first.
    std::vector<StoredScenario> chosen() const;

signals:
    // Also when the project has changed.
    void changed();

private:
    void refill();
    void fillMenu();
    void announce();

    Workspace& m_workspace;
    Lead m_usualLead;
    QComboBox* m_lead;
    QPushButton* m_others;
    std::optional<int> m_picked; // the id that the user chose to lead
    std::set<int> m_leftOut;
};

} // namespace headroom
