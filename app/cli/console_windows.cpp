#include "app/cli/console.h"

#include "core/base/error.h"

#include <QDir>

#include <qt_windows.h>

namespace headroom::cli {
namespace {

HANDLE handleOf(std::FILE* stream)
{
    return GetStdHandle(stream == stderr ? STD_ERROR_HANDLE : STD_OUTPUT_HANDLE);
}

bool hasWildcard(const QString& path)
{
    return path.contains('*') || path.contains('?');
}

QStringList matchesOf(const QString& pattern)
{
    if (!hasWildcard(pattern))
        return QFileInfo::exists(pattern) ? QStringList{pattern} : QStringList();
    const QFileInfo last(pattern);
    // Qt takes brackets for a choice of letters; to Windows they are part of a name.
    const QString name = last.fileName().replace('[', "[[]");
    QStringList matches;
    for (const QString& folder : matchesOf(last.path())) {
        for (const QString& entry : QDir(folder).entryList({name}, QDir::AllEntries | QDir::NoDotAndDotDot, QDir::Name))
            matches << QDir::cleanPath(QDir(folder).filePath(entry));
    }
    return matches;
}

} // namespace

bool isConsole(std::FILE* stream)
{
    DWORD mode = 0;
    return GetConsoleMode(handleOf(stream), &mode);
}

// A console gets UTF-16, which it shows whatever its code page.
bool put(std::FILE* stream, const QByteArray& utf8)
{
    DWORD written = 0;
    if (!isConsole(stream))
        return WriteFile(handleOf(stream), utf8.data(), utf8.size(), &written, nullptr) && written == utf8.size();
    const QString text = QString::fromUtf8(utf8);
    return WriteConsoleW(handleOf(stream), text.utf16(), text.size(), &written, nullptr);
}

QStringList pathsOf(const QString& argument)
{
    const QString path = QDir::fromNativeSeparators(argument);
    if (!hasWildcard(path))
        return {path};
    QStringList matches = matchesOf(path);
    // Excel keeps such a file beside each that it has open.
    matches.removeIf([](const QString& match) { return QFileInfo(match).fileName().startsWith("~$"); });
    if (matches.isEmpty())
        throw Error(tr("No file matches %1.").arg(argument));
    return matches;
}

// The offscreen platform finds no fonts here, and this one needs no window.
void prepareToDraw()
{
    qputenv("QT_QPA_PLATFORM", "windows");
}

} // namespace headroom::cli
