#pragma once

#include <QWidget>

namespace headroom {

// Asks where to save, suggesting `fileName`, whose ending is added to a name without one. Empty if the user cancels.
QString askSavePath(QWidget* parent, const QString& fileName, const QString& filter = {});

// Asks, writes what `content` makes for that path, and says so if that fails.
void saveFileAs(QWidget* parent, const QString& fileName, const std::function<QByteArray(const QString& path)>& content,
                const QString& filter = {});

} // namespace headroom
