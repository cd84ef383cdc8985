#include "core/base/system.h"

#include "core/base/text.h"

#include <QDir>

// NOLINTBEGIN: libstdc++ gives this hook its name
namespace __gnu_cxx {

// The system's time zones are kept up to date, unlike those that came with the compiler.
const char* zoneinfo_dir_override()
{
    return "/usr/share/zoneinfo";
}

} // namespace __gnu_cxx
// NOLINTEND

namespace headroom {

TextDecoder codePageDecoder(const QString& name)
{
    QStringDecoder decoder(qPrintable(name));
    return decoder.isValid() ? decoderOf(std::move(decoder)) : TextDecoder();
}

QString pathKey(const QString& path)
{
    return QDir::cleanPath(QFileInfo(path).absoluteFilePath());
}

QString fileFailure(const QString& path, const QString& reported)
{
    const bool isOfWindows = path.contains('\\') && !QFileInfo::exists(path);
    return isOfWindows ? tr("%1. Write / between folders, which Windows understands too").arg(reported) : reported;
}

} // namespace headroom
