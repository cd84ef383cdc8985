#pragma once

#include "views/editors/workspace.h"

namespace headroom {

// Asks for a folder, and writes each table of the report there in the background. File names start with `key`.
void exportTables(Workspace& workspace, std::shared_ptr<const Report> report, const QString& key, QWidget* parent);

} // namespace headroom
