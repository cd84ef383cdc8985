#pragma once

#include "core/study/findings.h"
#include "views/pages/compare/result_pane.h"

namespace headroom {

class ScenarioChoice;

// The project's scenarios side by side. It runs their main studies, whose results the project keeps.
class ScenariosPane : public ResultPane {
    Q_OBJECT

public:
    explicit ScenariosPane(Workspace& workspace);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();

    ScenarioChoice* m_choice;
    std::vector<Findings> m_compared;
};

} // namespace headroom
