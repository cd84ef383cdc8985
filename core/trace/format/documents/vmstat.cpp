// What Linux's vmstat -t prints. Its memory is not read: it has no total, and does not say which unit -S chose.

#include "core/trace/format/documents/host_report.h"

#include <QRegularExpression>
#include <QTime>

#include <algorithm>

namespace headroom::reading {
namespace {

// Tells which lines start a run, in a file that several were appended to.
class RunStarts {
public:
    void sawHeader() { m_linesOfLastPage = std::exchange(m_linesOfPage, 0); }

    // To be called for each line of figures.
    bool isStart(QTime time)
    {
        // Writing to a file, vmstat repeats its header after 21 lines; with -y, the first time after 20.
        const bool wasPageFull = m_linesOfLastPage == 20 || m_linesOfLastPage == 21;
        constexpr int dayS = 24 * 3600;
        const int stepS = (m_time.secsTo(time) + dayS) % dayS;
        const bool keepsPace = std::abs(stepS - m_stepS) <= 1;
        m_time = time;
        m_stepS = stepS;
        return m_linesOfPage++ == 0 && !(wasPageFull && keepsPace);
    }

private:
    int m_linesOfPage = 0;
    int m_linesOfLastPage = 0;
    QTime m_time;
    int m_stepS = 0;
};

class VmstatReport : public HostReport {
public:
    using HostReport::HostReport;

private:
    QString readLine(Cells words) override
    {
        if (words.size() > 1 && words[0] == "r" && words[1] == "b") {
            // The zone stands above the times, in capitals or as an offset.
            const bool namesZone = words.back().front() < 'a';
            m_zone = words.back() == "UTC" ? " UTC" : "";
            m_headings = headingsOf(words.first(words.size() - namesZone));
            m_runs.sawHeader();
            return {};
        }
        if (m_headings.empty() || !isDigit(words[0].front()))
            return {};
        if (words.size() == m_headings.size() && samples.empty())
            throw Error(
                tr("%1 is the output of vmstat without times. Record it with vmstat -t.").arg(document().text->path()));
        // Older versions have the zone after each time.
        if (words.size() != m_headings.size() + 2 && words.size() != m_headings.size() + 3)
            return wrongWidthReason();
        const auto figure = [&](Text name) { return numberIn(words, columnNamed(m_headings, name)); };
        HostSample sample{
            .host = document().label.toStdString(),
            .time = std::string(words[m_headings.size()]).append(" ").append(words[m_headings.size() + 1]) + m_zone,
            .idlePct = figure("id"),
            .ioWaitPct = figure("wa"),
            .runQueue = figure("r"),
            .allDisks = {.readKibS = figure("bi"), .writtenKibS = figure("bo")}};
        if (m_runs.isStart(QTime::fromString(toQString(words[m_headings.size() + 1]), Qt::ISODate)))
            dropAveragesSinceBoot(sample);
        if (!hasBadNumber())
            samples.push_back(std::move(sample));
        return {};
    }

    std::vector<std::string> m_headings;
    std::string m_zone;
    RunStarts m_runs;
};

} // namespace

bool isVmstat(Text start)
{
    static const QRegularExpression header(R"(^ *r +b +swpd +free |^disk- -+reads-)",
                                           QRegularExpression::MultilineOption);
    return header.match(toQString(start.substr(0, 1024))).hasMatch();
}

TableText readVmstat(const Document& document)
{
    return VmstatReport(document).table(
        "vmstat", {.syntax = Syntax::Words},
        tr("vmstat -t 60, without -d, gives them. The first line of a run does not count; if "
           "your runs had -y, delete all headers but the first."));
}

} // namespace headroom::reading
