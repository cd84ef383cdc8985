#include "core/base/files.h"

#include "core/base/error.h"
#include "core/base/system.h"

#include <QDir>
#include <QSaveFile>

namespace headroom {

QByteArray readFile(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw Error(tr("Cannot read %1: %2.").arg(path, fileFailure(path, file.errorString())));
    return file.readAll();
}

void writeFile(const QString& path, const QByteArray& content)
{
    QSaveFile file(path);
    // commit() alone does not notice that its last buffered write failed.
    if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size() || !file.flush() || !file.commit())
        throw Error(tr("Cannot write %1: %2.").arg(path, fileFailure(path, file.errorString())));
}

void makeFolder(const QString& path)
{
    if (!QDir().mkpath(path))
        throw Error(tr("Cannot create the folder %1.").arg(path));
}

QString samplePath(const QString& name)
{
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../share/headroom/samples/" + name);
}

} // namespace headroom
