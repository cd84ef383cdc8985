#include "app/cli/console.h"

#include <QLoggingCategory>

#include <unistd.h>

namespace headroom::cli {

bool isConsole(std::FILE* stream)
{
    return isatty(fileno(stream)) != 0;
}

bool put(std::FILE* stream, const QByteArray& utf8)
{
    return std::fwrite(utf8.constData(), 1, utf8.size(), stream) == static_cast<std::size_t>(utf8.size()) &&
           std::fflush(stream) == 0;
}

QStringList pathsOf(const QString& argument)
{
    return {argument};
}

void prepareToDraw()
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    if (qEnvironmentVariableIsEmpty("XDG_RUNTIME_DIR")) // as under cron, where Qt would warn of it
        QLoggingCategory::setFilterRules("default.warning=false");
}

} // namespace headroom::cli
