#pragma once

#include <QWidget>

namespace headroom {

// Asks for a line of text in a window-modal dialog, and returns at once. `accept` labels the button.
void askForText(QWidget* parent, const QString& accept, const QString& question, const QString& offered,
                const std::function<void(const QString&)>& answered);

} // namespace headroom
