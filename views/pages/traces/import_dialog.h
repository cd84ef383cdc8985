#pragma once

#include "views/editors/workspace.h"

class QMimeData;
class QWidget;

namespace headroom {

QStringList localPaths(const QMimeData& dropped);

// These open a window-modal dialog and return at once. It changes the project in one step of undo, or not at all.

// Shows how the files would be read, imports them, and sums up their quality.
void showImportDialog(Workspace& workspace, const QStringList& paths, QWidget* parent);

// The same for files that take the place of a trace's own, starting from its name and recipe.
void showReimportDialog(Workspace& workspace, const StoredTrace& trace, const QStringList& paths, QWidget* parent);

// Reads a trace's sources again by its recipe, without asking.
void refreshTrace(Workspace& workspace, const StoredTrace& trace, QWidget* parent);

} // namespace headroom
