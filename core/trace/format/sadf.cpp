#include "core/trace/format/document.h"

#include "core/trace/input/each_row.h"
#include "core/trace/text/cell_reader.h"
#include "core/trace/text/csv_text.h"

#include <QRegularExpression>

#include <algorithm>
#include <map>

namespace headroom::reading {
namespace {

constexpr std::size_t sadfHeadBytes = 4096;
constexpr double noValue = std::numeric_limits<double>::quiet_NaN();
constexpr double megabytesPerKib = 1024 / 1e6;

// Columns are known by their names in lower case. A section is read if it has one of the first list.
constexpr Text tellingColumns = "%idle runq-sz kbmemused tps rxkb/s";
constexpr Text furtherColumns = "rkb/s wkb/s rd_sec/s wr_sec/s aqu-sz avgqu-sz await svctm %util %memused kbmemfree "
                                "kbcached kbbuffers bread/s bwrtn/s txkb/s %ifutil";

// One line of a section, by the names in its header.
struct SadfLine {
    std::map<std::string, double, std::less<>> values;

    double operator[](Text name) const
    {
        const auto found = values.find(name);
        return found == values.end() ? noValue : found->second;
    }
    double either(Text name, Text olderName) const { return std::fmax((*this)[name], (*this)[olderName]); }
};

// What one host reported at one time.
struct HostSample {
    std::string host;
    std::string time;
    std::map<std::string, SadfLine> sections; // those without devices, by the name of a telling column
    std::map<std::string, SadfLine> disks;
    std::map<std::string, SadfLine> links;
};

class CounterValues {
public:
    CounterValues() { m_values.fill(noValue); }

    double& operator[](NodeCounter counter) { return m_values[static_cast<std::size_t>(counter)]; }
    void add(NodeCounter counter, double value)
    {
        if (!std::isnan(value))
            (*this)[counter] = std::fmax((*this)[counter], 0) + value;
    }
    void raise(NodeCounter counter, double value) { (*this)[counter] = std::fmax((*this)[counter], value); }

private:
    std::array<double, static_cast<std::size_t>(NodeCounter::Count)> m_values;
};

// Partitions and volumes repeat the traffic of the disks under them.
bool isLayeredDevice(const std::string& name, const std::map<std::string, SadfLine>& disks)
{
    static const QRegularExpression partition(R"(^((?:[hsv]|xv)d[a-z]+)\d+$|^(.*\d)p\d+$)");
    static const QRegularExpression volume(R"(^(dm-|md|loop|dev(7|9|253)-)\d+$)");
    const auto isVolume = [](const auto& disk) { return volume.match(toQString(disk.first)).hasMatch(); };
    if (const auto match = partition.match(toQString(name)); match.hasMatch())
        return disks.contains((match.captured(1) + match.captured(2)).toStdString());
    return isVolume(*disks.find(name)) && !std::ranges::all_of(disks, isVolume);
}

void addDisks(CounterValues& counters, const std::map<std::string, SadfLine>& disks)
{
    using enum NodeCounter;
    for (const auto& [name, disk] : disks) {
        if (isLayeredDevice(name, disks))
            continue;
        counters.add(DiskIops, disk["tps"]);
        counters.add(DiskMbS, std::fmax(disk["rkb/s"] + disk["wkb/s"], (disk["rd_sec/s"] + disk["wr_sec/s"]) / 2) *
                                  megabytesPerKib);
        counters.add(DiskQueue, disk.either("aqu-sz", "avgqu-sz"));
        counters.add(DiskWaitMs, disk["await"] * disk["tps"]);
        counters.add(DiskServiceMs, disk["svctm"] * disk["tps"]);
        counters.raise(DiskBusyPct, disk["%util"]);
    }
    for (const NodeCounter weighted : {DiskWaitMs, DiskServiceMs})
        counters[weighted] = counters[DiskIops] > 0 ? counters[weighted] / counters[DiskIops] : noValue;
}

CounterValues countersOf(const HostSample& sample)
{
    using enum NodeCounter;
    CounterValues counters;
    addDisks(counters, sample.disks);
    for (const auto& [name, line] : sample.sections) {
        counters.raise(CpuIdlePct, line["%idle"]);
        counters.raise(RunQueue, line["runq-sz"]);
        // What kbmemused includes differs between versions, but its percentage always gives the total.
        const double totalKib = line["%memused"] > 0 ? 100 * line["kbmemused"] / line["%memused"] : noValue;
        counters.raise(MemUsedMb, (totalKib - line["kbmemfree"]) / 1024);
        counters.raise(MemCacheMb, line["kbcached"] / 1024);
        counters.raise(MemBufferMb, line["kbbuffers"] / 1024);
        counters.raise(MemUsedPct, line["%memused"]);
        if (sample.disks.empty()) {
            counters.raise(DiskIops, line["tps"]);
            counters.raise(DiskMbS, (line["bread/s"] + line["bwrtn/s"]) / 2 * megabytesPerKib);
        }
    }
    for (const auto& [name, link] : sample.links) {
        counters.add(NetMbS, (link["rxkb/s"] + link["txkb/s"]) * megabytesPerKib);
        counters.raise(NetBusyPct, link["%ifutil"]);
    }
    return counters;
}

class SadfReader {
public:
    // Returns why the line is broken, if it is.
    QString read(Cells cells)
    {
        // A spreadsheet fills every line up to the longest.
        while (cells.size() > m_header.size() && isEmptyCell(cells.back()))
            cells = cells.first(cells.size() - 1);
        if (std::ranges::any_of(cells, isHostHeading)) {
            readHeader(cells);
            return {};
        }
        const bool isEvent = (cells.size() > m_interval && isMinusOne(cells[m_interval])) || // such as a restart
                             (!cells.empty() && trimmed(cells[0]).starts_with('#'));
        if (!m_isUsed || isEvent || (!cells.empty() && allEmpty(cells)))
            return {};
        if (cells.size() != m_header.size())
            return tr("it does not have the cells that the header of its section names");
        const std::string& kind = m_header[m_kind];
        const Text device = trimmed(cells[m_kind]);
        if ((kind == "cpu" && !isMinusOne(cells[m_kind]) && device != "all") || (kind == "iface" && device == "lo"))
            return {};
        SadfLine line;
        for (const std::size_t i : m_usedColumns) {
            const Quantity quantity = m_reader.quantity(cells[i], Unit());
            if (quantity.state == Quantity::State::Unreadable)
                return tr("%1 is not a number").arg(cited(cells[i]));
            line.values[m_header[i]] = quantity.state == Quantity::State::Present ? quantity.value : noValue;
        }
        const auto group = kind == "dev"     ? &HostSample::disks
                           : kind == "iface" ? &HostSample::links
                                             : &HostSample::sections;
        place(cells, group, group == &HostSample::sections ? kind : std::string(device), std::move(line));
        return {};
    }

    bool isEmpty() const { return m_samples.empty(); }

    QByteArray table(const Progress& progress) const
    {
        std::vector<std::string> cells{"node", "time"};
        std::vector<NodeCounter> used;
        std::vector<CounterValues> rows;
        for (const HostSample& sample : m_samples) {
            progress.check();
            rows.push_back(countersOf(sample));
        }
        for (int i = 0; i < static_cast<int>(NodeCounter::Count); ++i) {
            const auto counter = static_cast<NodeCounter>(i);
            if (std::ranges::any_of(rows, [&](CounterValues& row) { return !std::isnan(row[counter]); })) {
                used.push_back(counter);
                cells.push_back(counterName(counter).toStdString());
            }
        }
        QByteArray text;
        appendCsvRow(text, cells);
        for (std::size_t row = 0; row < rows.size(); ++row) {
            progress.check();
            cells = {m_samples[row].host, m_samples[row].time};
            for (const NodeCounter counter : used)
                cells.push_back(QByteArray::number(rows[row][counter], 'f', 6).toStdString());
            appendCsvRow(text, cells);
        }
        return text;
    }

private:
    bool isMinusOne(Text cell) { return m_reader.quantity(cell, Unit()).value == -1; }

    static bool isHostHeading(Text cell)
    {
        return trimmed(cell).starts_with('#') && lowered(trimmed(cell)) == "# hostname";
    }

    // The first column with one of these names; past the last if there is none.
    std::size_t columnNamed(Text names) const
    {
        return std::ranges::find_if(m_header, [&](const std::string& name) { return isOneOf(name, names); }) -
               m_header.begin();
    }

    // Columns go by their names, as a spreadsheet may have moved them.
    void readHeader(Cells cells)
    {
        m_header.clear();
        m_usedColumns.clear();
        for (const Text cell : cells) {
            const std::string name = lowered(trimmed(cell));
            if (isOneOf(name, tellingColumns) || isOneOf(name, furtherColumns))
                m_usedColumns.push_back(m_header.size());
            m_header.push_back(name);
        }
        while (m_header.back().empty())
            m_header.pop_back();
        m_host = std::ranges::find_if(cells, isHostHeading) - cells.begin();
        m_interval = columnNamed("interval");
        m_time = columnNamed("timestamp");
        m_kind = columnNamed("cpu dev iface");
        if (m_kind == m_header.size())
            m_kind = columnNamed(tellingColumns);
        m_isUsed = std::max(m_time, columnNamed(tellingColumns)) < m_header.size();
    }

    // A line that a time has already belongs to that time's next coming, as in the hour of a clock change.
    void place(Cells cells, std::map<std::string, SadfLine> HostSample::* group, const std::string& name, SadfLine line)
    {
        std::vector<std::size_t>& comings = m_comings[std::string(cells[m_host]).append(";").append(cells[m_time])];
        auto coming =
            std::ranges::partition_point(comings, [&](std::size_t i) { return (m_samples[i].*group).contains(name); });
        if (coming == comings.end()) {
            coming = comings.insert(comings.end(), m_samples.size());
            m_samples.push_back({.host = std::string(cells[m_host]), .time = std::string(cells[m_time])});
        }
        (m_samples[*coming].*group)[name] = std::move(line);
    }

    std::int64_t m_line = 0;
    CellReader m_reader{{}, m_line};
    std::vector<std::string> m_header;
    std::vector<std::size_t> m_usedColumns;
    std::size_t m_host = 0; // columns of the section
    std::size_t m_interval = 0;
    std::size_t m_time = 0;
    std::size_t m_kind = 0; // of its devices, or else one that tells it from other sections
    bool m_isUsed = false;
    std::vector<HostSample> m_samples;
    std::map<std::string, std::vector<std::size_t>> m_comings;
};

// The first header in the start of a text. It captures the separator, which a spreadsheet may have changed.
QRegularExpressionMatch firstSadfHeader(Text head)
{
    static const QString hasCell = R"((?=(?:.*[;,\t])?[ "]*%1[ "]*(?:[;,\t\r]|$)))";
    static const QRegularExpression header(
        '^' + hasCell.arg("# hostname") + hasCell.arg("interval") + hasCell.arg("timestamp") + R"(.*?([;,\t]).*)",
        QRegularExpression::CaseInsensitiveOption | QRegularExpression::MultilineOption);
    return header.match(toQString(head.substr(0, sadfHeadBytes)));
}

} // namespace

bool isSadf(Text head)
{
    return firstSadfHeader(head).hasMatch();
}

TableText readSadf(const SourcePtr& text, const Progress& progress)
{
    const QString& path = text->path();
    const QRegularExpressionMatch header = firstSadfHeader(text->peek(sadfHeadBytes));
    if (header.captured().contains("[...]"))
        throw Error(
            tr("%1 has all activities on one line, as sadf -dh writes them. Use sadf -d without -h.").arg(path));
    const Dialect dialect{.separator = header.captured(1).front().toLatin1()};
    TableText table{.format = "sadf", .separator = ','};
    SadfReader sadf;
    visitRows(text, dialect, 0, progress, [&](const RowScanner& scanner, std::int64_t line) {
        const QString reason = sadf.read(scanner.cells());
        if (!reason.isEmpty() && ++table.rejected <= static_cast<std::int64_t>(listedRejections))
            table.rejectedLines.push_back({path, line, reason});
    });
    if (sadf.isEmpty() && table.rejected > 0)
        refuseLine(path, table.rejectedLines.front().line, table.rejectedLines.front().reason + '.');
    if (sadf.isEmpty())
        throw Error(tr("%1 has no figures for all processors, the queue, memory, disks or links. "
                       "sadf -d -- -u -q -r -d -n DEV gives them.")
                        .arg(path));
    table.text = openMemory(path, sadf.table(progress));
    return table;
}

} // namespace headroom::reading
