#include "app/cli/terminal.h"

#include "app/cli/console.h"
#include "core/report/writers.h"

namespace headroom::cli {
namespace {

constexpr qint64 redrawMs = 200;

} // namespace

void printResult(const QByteArray& text)
{
    if (!put(stdout, text))
        throw Error(tr("Cannot write to standard output."));
}

void printMessage(const QString& text)
{
    for (const QString& line : text.split('\n'))
        put(stderr, printable(line).toUtf8() + '\n');
}

ProgressLine::ProgressLine()
{
    m_clock.start();
}

ProgressLine::~ProgressLine()
{
    if (m_width > 0)
        put(stderr, '\r' + QByteArray(m_width, ' ') + '\r');
}

Progress ProgressLine::progress() const
{
    // A file or a pipe would keep every redrawn line.
    if (!isConsole(stderr))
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
    put(stderr, '\r' + line.toUtf8());
}

} // namespace headroom::cli
