#include "app/cli/terminal.h"

#include "core/report/writers.h"

#include <cstdio>

#ifdef Q_OS_UNIX
#include <unistd.h>
#endif

namespace headroom::cli {
namespace {

constexpr qint64 redrawMs = 200;

// A file or a pipe would keep every redrawn line.
bool errorsGoToPerson()
{
#ifdef Q_OS_UNIX
    return isatty(fileno(stderr)) != 0;
#else
    return false;
#endif
}

} // namespace

void printResult(const QByteArray& text)
{
    if (std::fwrite(text.constData(), 1, text.size(), stdout) != static_cast<std::size_t>(text.size()) ||
        std::fflush(stdout) != 0)
        throw Error(tr("Cannot write to standard output."));
}

void printMessage(const QString& text)
{
    for (const QString& line : text.split('\n'))
        std::fputs(qPrintable(printable(line) + '\n'), stderr);
}

ProgressLine::ProgressLine()
{
    m_clock.start();
}

ProgressLine::~ProgressLine()
{
    if (m_width > 0)
        std::fprintf(stderr, "\r%*s\r", static_cast<int>(m_width), "");
}

Progress ProgressLine::progress() const
{
    if (!errorsGoToPerson())
        return {};
    return {{}, [this](double done, const QString& step) { show(done, step); }};
}

void ProgressLine::show(double done, const QString& step) const
{
    const std::scoped_lock lock(m_mutex);
    if (m_clock.elapsed() < m_nextMs)
        return;
    m_nextMs = m_clock.elapsed() + redrawMs;
    const QString line = (QString::number(static_cast<int>(done * 100)) + "% " + step).leftJustified(m_width);
    m_width = line.size();
    std::fputs(qPrintable('\r' + line), stderr);
}

} // namespace headroom::cli
