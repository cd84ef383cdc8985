#pragma once

#include "views/editors/workspace.h"

#include <QScrollArea>

class QVBoxLayout;

namespace headroom {

// The time ranges that are left out of a trace, each with a button that restores it.
class ExclusionList : public QScrollArea {
    Q_OBJECT

public:
    explicit ExclusionList(Workspace& workspace);

    void showTrace(const StoredTrace& trace);

private:
    Workspace& m_workspace;
    QVBoxLayout* m_rows;
};

} // namespace headroom
