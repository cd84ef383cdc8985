#include "tests/support/files.h"

#include "core/base/files.h"

namespace headroom::test {

QString asFlag(const FieldRef& field)
{
    return field.of == FieldRef::Of::Import ? "--" + byKey(field).replace('_', '-') : byKey(field);
}

QString sourcePath(const QString& relative)
{
    return QDir::cleanPath(QDir(HEADROOM_SOURCE_DIR).filePath(relative));
}

QString recordedPath(const QString& relative)
{
    const QFileInfo folder(qEnvironmentVariable("HEADROOM_DATA", sourcePath("../shared/data")));
    return QDir(folder.absoluteFilePath()).filePath(relative); // under Wine, this adds the drive
}

QString Scratch::write(const QString& name, const QByteArray& content) const
{
    QDir().mkpath(QFileInfo(path(name)).path());
    writeFile(path(name), content);
    return path(name);
}

} // namespace headroom::test
