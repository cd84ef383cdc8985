#pragma once

#include "views/editors/workspace.h"

#include <QWidget>

class QMenu;

namespace headroom {

// The scenario's workloads and their SLOs.
class WorkloadsPage : public QWidget {
    Q_OBJECT

public:
    explicit WorkloadsPage(Workspace& workspace, QWidget* parent = nullptr);

private:
    void fillTraceMenu(QMenu& menu);

    Workspace& m_workspace;
};

} // namespace headroom
