#pragma once

#include "views/pages/compare/result_pane.h"

#include <array>

class QComboBox;
class QLineEdit;

namespace headroom {

// Varies one or two fields of the shown scenario, and plots what follows.
class SweepPane : public ResultPane {
    Q_OBJECT

public:
    explicit SweepPane(Workspace& workspace);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Varied {
        QComboBox* field = nullptr; // its data is the path
        QLineEdit* values = nullptr;
    };

    void followScenario();
    void suggestValues(const Varied& varied);
    void run();

    std::array<Varied, 2> m_varied;
    QComboBox* m_study;
    QJsonObject m_inputs; // that the fields and the result are of
};

} // namespace headroom
