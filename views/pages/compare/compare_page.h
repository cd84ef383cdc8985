#pragma once

#include <QWidget>

namespace headroom {

class Workspace;

// What-if questions: scenarios side by side, and sweeps.
class ComparePage : public QWidget {
    Q_OBJECT

public:
    explicit ComparePage(Workspace& workspace, QWidget* parent = nullptr);
};

} // namespace headroom
