#include "core/base/system.h"

#include "core/base/text.h"

#include <QDir>
#include <QRegularExpression>

#include <qt_windows.h>

namespace headroom {
namespace {

// 0 if the name is of none.
UINT codePageNamed(const QString& name)
{
    static const QHash<QString, UINT> named{
        {"ascii", 20127}, {"usascii", 20127},   {"latin2", 28592}, {"latin9", 28605},  {"koi8r", 20866},
        {"koi8u", 21866}, {"macintosh", 10000}, {"shiftjis", 932}, {"sjis", 932},      {"windows31j", 932},
        {"eucjp", 20932}, {"gbk", 936},         {"gb2312", 936},   {"gb18030", 54936}, {"big5", 950},
        {"euckr", 949},   {"tis620", 874}};
    static const QRegularExpression numbered(R"(^(windows|cp|ibm|iso8859)(\d+)$)");
    constexpr UINT beforeIso8859 = 28590;
    const QString plain = name.toLower().removeIf([](QChar c) { return !c.isLetterOrNumber(); });
    const QRegularExpressionMatch parts = numbered.match(plain);
    if (!parts.hasMatch())
        return named.value(plain);
    return parts.captured(2).toUInt() + (parts.captured(1) == "iso8859" ? beforeIso8859 : 0);
}

QString decodedLine(UINT codePage, const QByteArray& line)
{
    const auto size = static_cast<int>(line.size());
    QString text(size, Qt::Uninitialized);
    text.truncate(MultiByteToWideChar(codePage, MB_ERR_INVALID_CHARS, line.data(), size,
                                      reinterpret_cast<wchar_t*>(text.data()), size));
    return text.isEmpty() && size > 0 ? QString(QChar::ReplacementCharacter) : text;
}

bool isHeldOpen(const QString& path)
{
    constexpr DWORD shareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    HANDLE file = CreateFileW(qUtf16Printable(QDir::toNativeSeparators(path)), GENERIC_READ | DELETE, shareAll, nullptr,
                              OPEN_EXISTING, 0, nullptr);
    if (file == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_SHARING_VIOLATION;
    CloseHandle(file);
    return false;
}

} // namespace

TextDecoder codePageDecoder(const QString& name)
{
    const UINT codePage = codePageNamed(name);
    if (codePage <= CP_THREAD_ACP || !IsValidCodePage(codePage))
        return {};
    // Line by line, as Windows does not say where a text is invalid.
    return [codePage](QByteArrayView bytes) {
        QStringList lines;
        for (const QByteArray& line : bytes.toByteArray().split('\n'))
            lines << decodedLine(codePage, line);
        return lines.join('\n');
    };
}

QString pathKey(const QString& path)
{
    return QDir::cleanPath(QFileInfo(path).absoluteFilePath()).toCaseFolded();
}

QString fileFailure(const QString& path, const QString& reported)
{
    if (isHeldOpen(path))
        return tr("another program, such as Excel, has it open. Close it there and try again");
    // What is left of a path whose backslashes were read as JSON's escapes.
    static const QRegularExpression escaped(R"(\p{Cc}|(^|/)\w:[^/\\])");
    if (path.contains(escaped))
        return tr("this is no whole path. In a scenario file, write / for each \\");
    static const QRegularExpression forbidden(R"([:*?"<>|])");
    if (const auto sign = forbidden.match(QFileInfo(path).fileName()); sign.hasMatch())
        return tr("Windows does not allow %1 in the name of a file").arg(sign.captured());
    const QString sentence = reported.trimmed();
    return sentence.endsWith('.') ? sentence.chopped(1) : sentence;
}

} // namespace headroom
