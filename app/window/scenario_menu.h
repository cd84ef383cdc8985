#pragma once

#include "views/editors/workspace.h"

#include <QMenu>

class QComboBox;

namespace headroom {

// Clone, rename, describe, delete, import and export.
class ScenarioMenu : public QMenu {
    Q_OBJECT

public:
    ScenarioMenu(Workspace& workspace, QWidget* window);

    void importFiles(const QStringList& paths);

private:
    // Asks for one line or, with `manyLines`, for a paragraph.
    void askText(const QString& title, const QString& label, const QString& text, bool manyLines,
                 const std::function<void(const QString&)>& use);
    QString freeName(const QString& name, int forId) const;
    void clone();
    void rename();
    void editDescription();
    void remove();
    void exportFile();

    Workspace& m_workspace;
};

// Lists the project's scenarios, and shows the one that is picked.
QComboBox* makeScenarioPicker(Workspace& workspace);

} // namespace headroom
