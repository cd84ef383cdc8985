#pragma once

#include <QByteArray>
#include <QString>

namespace headroom {

// These throw an Error that names the file and the cause.
QByteArray readFile(const QString& path);
// Replaces the file whole or not at all.
void writeFile(const QString& path, const QByteArray& content);
void makeFolder(const QString& path);

// A path among the installed samples.
QString samplePath(const QString& name);

} // namespace headroom
