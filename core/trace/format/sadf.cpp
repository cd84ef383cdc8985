#include "core/trace/format/document.h"

#include "core/trace/input/text_source.h"
#include "core/trace/text/cell_reader.h"
#include "core/trace/text/csv_text.h"
#include "core/trace/text/row_scanner.h"

#include <QRegularExpression>

#include <algorithm>
#include <map>

namespace headroom::reading {
namespace {

constexpr double noValue = std::numeric_limits<double>::quiet_NaN();
constexpr double megabytesPerKib = 1024 / 1e6;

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
    std::map<std::string, SadfLine> sections; // those without devices, by their first column's name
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
        counters.add(DiskMbS, std::fmax(disk["rkB/s"] + disk["wkB/s"], (disk["rd_sec/s"] + disk["wr_sec/s"]) / 2) *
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
        counters.add(NetMbS, (link["rxkB/s"] + link["txkB/s"]) * megabytesPerKib);
        counters.raise(NetBusyPct, link["%ifutil"]);
    }
    return counters;
}

class SadfReader {
public:
    // Returns why the line is broken, if it is.
    QString read(Cells cells, CellReader& reader)
    {
        if (!cells.empty() && cells[0].starts_with('#')) {
            m_header.assign(cells.begin(), cells.end());
            const auto isUsed = [](const std::string& name) {
                return isOneOf(name, "%idle runq-sz kbmemused tps rxkB/s");
            };
            m_isUsed = m_header.size() > 4 && std::ranges::any_of(m_header, isUsed);
            return {};
        }
        const bool isEvent = cells.size() > 1 && cells[1] == "-1"; // a restart or a comment
        if (!m_isUsed || isEvent || (cells.size() == 1 && trimmed(cells[0]).empty()))
            return {};
        if (cells.size() != m_header.size())
            return tr("it does not have the cells that the header of its section names");
        const std::string& kind = m_header[3];
        const bool hasDevice = isOneOf(kind, "CPU DEV IFACE");
        if ((kind == "CPU" && cells[3] != "-1" && cells[3] != "all") || (kind == "IFACE" && cells[3] == "lo"))
            return {};
        SadfLine line;
        for (std::size_t i = hasDevice ? 4 : 3; i < cells.size(); ++i) {
            const Quantity quantity = reader.quantity(cells[i], Unit());
            if (quantity.state == Quantity::State::Unreadable)
                return tr("%1 is not a number").arg(cited(cells[i]));
            line.values[m_header[i]] = quantity.state == Quantity::State::Present ? quantity.value : noValue;
        }
        const auto group = kind == "DEV"     ? &HostSample::disks
                           : kind == "IFACE" ? &HostSample::links
                                             : &HostSample::sections;
        place(cells, group, group == &HostSample::sections ? kind : std::string(cells[3]), std::move(line));
        return {};
    }

    QByteArray table() const
    {
        std::vector<std::string> cells{"node", "time"};
        std::vector<NodeCounter> used;
        std::vector<CounterValues> rows;
        std::ranges::transform(m_samples, std::back_inserter(rows), countersOf);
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
            cells = {m_samples[row].host, m_samples[row].time};
            for (const NodeCounter counter : used)
                cells.push_back(QByteArray::number(rows[row][counter], 'f', 6).toStdString());
            appendCsvRow(text, cells);
        }
        return text;
    }

private:
    // A line that a time has already belongs to that time's next coming, as in the hour of a clock change.
    void place(Cells cells, std::map<std::string, SadfLine> HostSample::* group, const std::string& name, SadfLine line)
    {
        std::vector<std::size_t>& comings = m_comings[std::string(cells[0]).append(";").append(cells[2])];
        auto coming =
            std::ranges::partition_point(comings, [&](std::size_t i) { return (m_samples[i].*group).contains(name); });
        if (coming == comings.end()) {
            coming = comings.insert(comings.end(), m_samples.size());
            m_samples.push_back({.host = std::string(cells[0]), .time = std::string(cells[2])});
        }
        (m_samples[*coming].*group)[name] = std::move(line);
    }

    std::vector<std::string> m_header;
    bool m_isUsed = false;
    std::vector<HostSample> m_samples;
    std::map<std::string, std::vector<std::size_t>> m_comings;
};

} // namespace

bool isSadf(Text head)
{
    constexpr Text header = "# hostname;interval;timestamp;";
    const std::size_t at = head.substr(0, 4096).find(header);
    return at == 0 || (at != Text::npos && head[at - 1] == '\n');
}

TableText readSadf(const SourcePtr& text, const Progress& progress)
{
    TableText table{.format = "sadf", .separator = ','};
    const Dialect dialect{.separator = ';'};
    SadfReader sadf;
    RowScanner scanner;
    CellReader reader({}, scanner.line());
    ChunkCutter cutter(text, false);
    std::vector<char> buffer;
    for (std::int64_t lines = 0;; lines += scanner.linesDone()) {
        progress.check();
        const std::span<char> chunk = cutter.next(buffer);
        if (chunk.empty())
            break;
        if (const std::optional<LineRefusal> refusal = startChunk(scanner, chunk, dialect))
            refuseLine(text->path(), lines + refusal->line, refusal->reason);
        while (scanner.next()) {
            const QString reason = sadf.read(scanner.cells(), reader);
            if (!reason.isEmpty() && ++table.rejected <= static_cast<std::int64_t>(listedRejections))
                table.rejectedLines.push_back({text->path(), lines + scanner.line(), reason});
        }
    }
    table.text = openMemory(text->path(), sadf.table());
    return table;
}

} // namespace headroom::reading
