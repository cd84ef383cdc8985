#include "core/trace/format/documents/host_samples.h"

#include "core/trace/text/csv_text.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace headroom::reading {
namespace {

constexpr double megabytesPerKib = 1024 / 1e6;

// Of the terms that are known.
double sumOfKnown(double one, double other)
{
    return std::isnan(one) ? other : std::isnan(other) ? one : one + other;
}

// Partitions and volumes repeat the traffic of the disks under them.
bool isLayeredDevice(const std::string& name, const std::map<std::string, DiskUse>& disks)
{
    static const QRegularExpression partition(R"(^((?:[hsv]|xv)d[a-z]+)\d+$|^(.*\d)p\d+$)");
    static const QRegularExpression volume(R"(^(dm-|md|loop|zram|dev(7|9|253)-)\d+$)");
    const auto isVolume = [](const auto& disk) { return volume.match(toQString(disk.first)).hasMatch(); };
    if (const auto match = partition.match(toQString(name)); match.hasMatch())
        return disks.contains((match.captured(1) + match.captured(2)).toStdString());
    return isVolume(*disks.find(name)) && !std::ranges::all_of(disks, isVolume);
}

// Times are weighted by requests, and the busiest disk counts.
DiskUse sumOfDisks(const HostSample& sample)
{
    if (sample.disks.empty())
        return sample.allDisks;
    DiskUse all;
    for (const auto& [name, disk] : sample.disks) {
        if (isLayeredDevice(name, sample.disks))
            continue;
        for (const auto figure : {&DiskUse::iops, &DiskUse::readKibS, &DiskUse::writtenKibS, &DiskUse::queue})
            all.*figure = sumOfKnown(all.*figure, disk.*figure);
        all.waitMs = sumOfKnown(all.waitMs, disk.waitMs * disk.iops);
        all.serviceMs = sumOfKnown(all.serviceMs, disk.serviceMs * disk.iops);
        all.busyPct = std::fmax(all.busyPct, disk.busyPct);
    }
    for (const auto weighted : {&DiskUse::waitMs, &DiskUse::serviceMs})
        all.*weighted = all.iops > 0 ? all.*weighted / all.iops : noValue;
    return all;
}

LinkUse sumOfLinks(const HostSample& sample, bool (*counts)(const QString& name))
{
    LinkUse all;
    for (const auto& [name, link] : sample.links) {
        if (isOneOf(name, "lo lo0") || !counts(toQString(name)))
            continue;
        all.receivedKibS = sumOfKnown(all.receivedKibS, link.receivedKibS);
        all.sentKibS = sumOfKnown(all.sentKibS, link.sentKibS);
        all.busyPct = std::fmax(all.busyPct, link.busyPct);
    }
    return all;
}

// Bonds, VLANs, bridges, tunnels and the links of guests repeat the traffic of the ports under them.
LinkUse sumOfLinks(const HostSample& sample)
{
    static const QRegularExpression bond(R"(^(bond|team)\d+$)");
    static const QRegularExpression layered(R"([.:]\d+$|^(bond|team|vlan|br|virbr|vmbr|xenbr|fw(br|ln|pr)|docker|cni|)"
                                            R"(ovs|veth|vnet|vif|tap|tun|wg|vxlan|genev|cali|cilium|lxc))");
    const LinkUse ports = sumOfLinks(sample, [](const QString& name) { return !name.contains(layered); });
    const LinkUse bonds = sumOfLinks(sample, [](const QString& name) { return name.contains(bond); });
    // The ports of a bond may not have been recorded.
    const LinkUse most{std::fmax(ports.receivedKibS, bonds.receivedKibS), std::fmax(ports.sentKibS, bonds.sentKibS),
                       std::fmax(ports.busyPct, bonds.busyPct)};
    return std::isnan(most.receivedKibS) ? sumOfLinks(sample, [](const QString&) { return true; }) : most;
}

using NodeFigures = std::array<double, static_cast<std::size_t>(NodeCounter::Count)>;

NodeFigures countersOf(const HostSample& sample)
{
    using enum NodeCounter;
    const DiskUse disks = sumOfDisks(sample);
    const LinkUse links = sumOfLinks(sample);
    NodeFigures figures;
    figures.fill(noValue);
    for (const auto& [counter, value] : {std::pair{CpuIdlePct, sample.idlePct},
                                         {RunQueue, sample.runQueue},
                                         {MemUsedMb, sample.memUsedMib},
                                         {MemCacheMb, sample.memCacheMib},
                                         {MemBufferMb, sample.memBufferMib},
                                         {DiskMbS, (disks.readKibS + disks.writtenKibS) * megabytesPerKib},
                                         {DiskIops, disks.iops},
                                         {DiskQueue, disks.queue},
                                         {DiskWaitMs, disks.waitMs},
                                         {DiskServiceMs, disks.serviceMs},
                                         {NetMbS, (links.receivedKibS + links.sentKibS) * megabytesPerKib},
                                         {MemUsedPct, sample.memUsedPct},
                                         {DiskBusyPct, disks.busyPct},
                                         {NetBusyPct, links.busyPct},
                                         {NetRxMbS, links.receivedKibS * megabytesPerKib},
                                         {NetTxMbS, links.sentKibS * megabytesPerKib}})
        figures[static_cast<std::size_t>(counter)] = value;
    return figures;
}

struct HostMeasure {
    const char* name;
    const char* unit;
};

// The first that the samples have is the usual measure: unlike percentages, cores can be added up over hosts.
constexpr std::array<HostMeasure, 6> hostMeasures{{{"cpu_cores", "cores"},
                                                   {"cpu_percent", "%"},
                                                   {"memory", "MiB"},
                                                   {"disk_iops", "io/s"},
                                                   {"disk_throughput", "KiB/s"},
                                                   {"network", "KiB/s"}}};

std::array<double, hostMeasures.size()> demandOf(const HostSample& sample)
{
    const auto atLeastZero = [](double value) { return value < 0 ? 0 : value; }; // the terms are rounded
    const DiskUse disks = sumOfDisks(sample);
    const LinkUse links = sumOfLinks(sample);
    const double busyPct = atLeastZero(100 - sample.idlePct - std::fmax(sample.ioWaitPct, 0));
    return {std::isnan(sample.coresUsed) ? busyPct * sample.cpus / 100 : sample.coresUsed,
            busyPct,
            atLeastZero(sample.memUsedMib - std::fmax(sample.memCacheMib, 0) - std::fmax(sample.memBufferMib, 0)),
            disks.iops,
            disks.readKibS + disks.writtenKibS,
            links.receivedKibS + links.sentKibS};
}

// The figures of each sample, and the columns among them that some sample has.
template <std::size_t Width>
struct HostFigures {
    HostFigures(const std::deque<HostSample>& samples, std::array<double, Width> (*figuresOf)(const HostSample&),
                const Progress& progress)
    {
        for (const HostSample& sample : samples) {
            progress.check();
            rows.push_back(figuresOf(sample));
        }
        for (std::size_t column = 0; column < Width; ++column) {
            if (std::ranges::any_of(rows, [&](const auto& row) { return !std::isnan(row[column]); }))
                columns.push_back(column);
        }
    }

    std::string text(std::size_t row, std::size_t column) const
    {
        return QByteArray::number(rows[row][column], 'f', 6).toStdString();
    }

    std::vector<std::array<double, Width>> rows;
    std::vector<std::size_t> columns;
};

} // namespace

TableText telemetryTable(const QString& path, const std::deque<HostSample>& samples, const Progress& progress)
{
    const HostFigures figures(samples, countersOf, progress);
    if (figures.columns.empty())
        return {};
    std::vector<std::string> cells{"node", "time"};
    for (const std::size_t column : figures.columns)
        cells.push_back(counterName(static_cast<NodeCounter>(column)).toStdString());
    QByteArray text;
    appendCsvRow(text, cells);
    for (std::size_t row = 0; row < samples.size(); ++row) {
        progress.check();
        cells = {samples[row].host, samples[row].time};
        for (const std::size_t column : figures.columns)
            cells.push_back(figures.text(row, column));
        appendCsvRow(text, cells);
    }
    return {.text = openMemory(path, text), .separator = ','};
}

TableText demandTable(const QString& path, const std::deque<HostSample>& samples, const Progress& progress)
{
    const HostFigures figures(samples, demandOf, progress);
    if (figures.columns.empty())
        return {};
    TableText table{.separator = ','};
    table.usualMeasure = hostMeasures[figures.columns.front()].name;
    QByteArray text = "name,time,value,unit\n";
    for (std::size_t row = 0; row < samples.size(); ++row) {
        progress.check();
        const HostSample& sample = samples[row];
        for (const std::size_t column : figures.columns) {
            const auto& [measure, unit] = hostMeasures[column];
            const std::string name = sample.host + ' ' + measure;
            if (row == 0 || sample.host != samples[row - 1].host)
                table.headings[toQString(name)] = {.labels = {{"host", toQString(sample.host)}}, .measure = measure};
            appendCsvRow(text, std::array<Text, 4>{name, sample.time, figures.text(row, column), unit});
        }
    }
    table.text = openMemory(path, text);
    return table;
}

} // namespace headroom::reading
