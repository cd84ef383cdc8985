#pragma once

#include "views/editors/workspace.h"

#include <QPushButton>

#include <set>

class QComboBox;

namespace headroom {

// Picks a leading scenario, at first the one shown, and which others stand beside it.
class ScenarioChoice : public QWidget {
    Q_OBJECT

public:
    ScenarioChoice(Workspace& workspace, const QString& leadLabel, Qt::Orientation orientation);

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
    QComboBox* m_lead;
    QPushButton* m_others;
    std::optional<int> m_picked; // the id that the user chose to lead
    std::set<int> m_leftOut;
};

} // namespace headroom
