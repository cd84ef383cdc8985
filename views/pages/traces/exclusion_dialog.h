#pragma once

#include "views/editors/workspace.h"

class QWidget;

namespace headroom {

// Offers to exclude about this range of a trace, with a note, as one step of undo. It returns at once.
void showExclusionDialog(Workspace& workspace, const QString& traceName, TimeRange range, QWidget* parent);

} // namespace headroom
