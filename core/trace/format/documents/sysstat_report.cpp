#include "core/trace/format/documents/sysstat_report.h"

#include <algorithm>
#include <cmath>

namespace headroom::reading {
namespace {

// A section is read if it has one of the first list.
constexpr Text tellingColumns = "%idle runq-sz kbmemused tps rxkb/s rxbyt/s";
constexpr Text furtherColumns = "%iowait %wio physc rkb/s wkb/s rd_sec/s wr_sec/s aqu-sz avgqu-sz await svctm %util "
                                "%memused kbmemfree kbcached kbbuffers bread/s bwrtn/s txkb/s txbyt/s %ifutil";

// The figures of a line, by the names in its header.
struct SysstatLine {
    std::vector<std::pair<Text, double>> values;

    double operator[](Text name) const
    {
        const auto found = std::ranges::find(values, name, &std::pair<Text, double>::first);
        return found == values.end() ? noValue : found->second;
    }
};

// Older versions have other names, and count sectors of 512 bytes.
DiskUse diskOf(const SysstatLine& line)
{
    return {.iops = line["tps"],
            .readKibS = std::fmax(line["rkb/s"], std::fmax(line["rd_sec/s"], line["bread/s"]) / 2),
            .writtenKibS = std::fmax(line["wkb/s"], std::fmax(line["wr_sec/s"], line["bwrtn/s"]) / 2),
            .queue = std::fmax(line["aqu-sz"], line["avgqu-sz"]),
            .waitMs = line["await"],
            .serviceMs = line["svctm"],
            .busyPct = line["%util"]};
}

// Older versions count bytes.
LinkUse linkOf(const SysstatLine& line)
{
    return {std::fmax(line["rxkb/s"], line["rxbyt/s"] / 1024), std::fmax(line["txkb/s"], line["txbyt/s"] / 1024),
            line["%ifutil"]};
}

void addHostFigures(HostSample& sample, const SysstatLine& line)
{
    // What kbmemused includes differs between versions, but its percentage always gives the total.
    const double totalKib = line["%memused"] > 0 ? 100 * line["kbmemused"] / line["%memused"] : noValue;
    for (const auto& [figure, value] : {std::pair{&HostSample::idlePct, line["%idle"]},
                                        {&HostSample::ioWaitPct, std::fmax(line["%iowait"], line["%wio"])},
                                        {&HostSample::coresUsed, line["physc"]},
                                        {&HostSample::runQueue, line["runq-sz"]},
                                        {&HostSample::memUsedMib, (totalKib - line["kbmemfree"]) / 1024},
                                        {&HostSample::memCacheMib, line["kbcached"] / 1024},
                                        {&HostSample::memBufferMib, line["kbbuffers"] / 1024},
                                        {&HostSample::memUsedPct, line["%memused"]}})
        sample.*figure = std::fmax(sample.*figure, value);
    if (!std::isnan(line["tps"]))
        sample.allDisks = diskOf(line);
}

} // namespace

void SysstatReport::startSection(std::vector<std::string> headings)
{
    m_headings = std::move(headings);
    m_usedColumns.clear();
    for (std::size_t column = 0; column < m_headings.size(); ++column) {
        if (isOneOf(m_headings[column], tellingColumns) || isOneOf(m_headings[column], furtherColumns))
            m_usedColumns.push_back(column);
    }
    m_deviceColumn = columnNamed(m_headings, "cpu dev iface node");
    const std::size_t telling = columnNamed(m_headings, tellingColumns);
    m_activity = telling == noColumn ? "" : m_headings[m_deviceColumn == noColumn ? telling : m_deviceColumn];
}

void SysstatReport::addLine(Cells cells, Text host, Text time, double cpus)
{
    const std::string device(m_deviceColumn < cells.size() ? trimmed(cells[m_deviceColumn]) : Text());
    // All processors together are "all", or -1.
    if (isOneOf(m_activity, "cpu node") && !device.empty() && isDigit(device.front()))
        return;
    SysstatLine line;
    for (const std::size_t column : m_usedColumns)
        line.values.emplace_back(m_headings[column], figureIn(cells, column));
    if (hasBadNumber())
        return;
    const bool isOfDevice = isOneOf(m_activity, "dev iface");
    HostSample& sample = sampleFor(host, time, isOfDevice ? m_activity + device : m_activity);
    sample.cpus = cpus;
    if (m_activity == "dev")
        sample.disks[device] = diskOf(line);
    else if (m_activity == "iface")
        sample.links[device] = linkOf(line);
    else
        addHostFigures(sample, line);
}

// A part that a time has already belongs to that time's next coming, as in the hour of a clock change.
HostSample& SysstatReport::sampleFor(Text host, Text time, const std::string& part)
{
    std::vector<std::size_t>& comings = m_samplesAt[std::string(host).append(";").append(time)];
    auto coming = std::ranges::partition_point(comings, [&](std::size_t i) { return m_parts[i].contains(part); });
    if (coming == comings.end()) {
        coming = comings.insert(comings.end(), samples.size());
        samples.push_back({.host = std::string(host), .time = std::string(time)});
        m_parts.emplace_back();
    }
    m_parts[*coming].insert(part);
    return samples[*coming];
}

} // namespace headroom::reading
