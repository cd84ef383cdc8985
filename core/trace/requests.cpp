#include "core/trace/requests.h"

#include "core/base/error.h"
#include "core/trace/block_codec.h"
#include "core/trace/reorder.h"

#include <algorithm>
#include <numeric>

namespace headroom {

void Requests::append(const Requests& other, std::size_t from, std::size_t to)
{
    time.insert(time.end(), other.time.data() + from, other.time.data() + to);
    size.insert(size.end(), other.size.data() + from, other.size.data() + to);
    op.insert(op.end(), other.op.data() + from, other.op.data() + to);
}

void Requests::resize(std::size_t requests)
{
    time.resize(requests);
    size.resize(requests);
    op.resize(requests);
}

void Requests::sortByTime()
{
    headroom::sortByTime(*this, {});
}

void sortByTime(Requests& requests, const Progress& progress)
{
    if (std::ranges::is_sorted(requests.time))
        return;
    std::vector<std::pair<Nanos, std::size_t>> order(requests.count());
    for (std::size_t i = 0; i < order.size(); ++i)
        order[i] = {requests.time[i], i};
    // A merge sort, which gains from the long ordered runs that real traces have.
    sortBy(order, progress, &std::pair<Nanos, std::size_t>::first);
    Requests sorted;
    sorted.resize(order.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
        progress.check();
        sorted.time[i] = order[i].first;
        sorted.size[i] = requests.size[order[i].second];
        sorted.op[i] = requests.op[order[i].second];
    }
    requests = std::move(sorted);
}

void RequestTotals::add(const RequestTotals& other)
{
    if (other.count == 0)
        return;
    first = count == 0 ? other.first : std::min(first, other.first);
    last = count == 0 ? other.last : std::max(last, other.last);
    count += other.count;
    unknownOps += other.unknownOps;
    readSize += other.readSize;
    writeSize += other.writeSize;
    unknownSize += other.unknownSize;
}

RequestTotals totalsOf(const Requests& requests, std::size_t from, std::size_t to)
{
    if (from == to)
        return {};
    RequestTotals totals{
        .count = static_cast<std::int64_t>(to - from), .first = requests.time[from], .last = requests.time[to - 1]};
    // Sizes are below 2^53, so that 1,024 of them cannot overflow.
    constexpr std::size_t run = 1024;
    for (std::size_t start = from; start < to; start += run) {
        std::int64_t all = 0;
        std::int64_t written = 0;
        std::int64_t unknown = 0;
        for (std::size_t i = start; i < std::min(to, start + run); ++i) {
            const std::int64_t isUnknown = requests.op[i] == Op::Unknown;
            all += requests.size[i];
            written += requests.size[i] & -static_cast<std::int64_t>(requests.op[i] == Op::Write);
            unknown += requests.size[i] & -isUnknown;
            totals.unknownOps += isUnknown;
        }
        totals.readSize += static_cast<double>(all - written - unknown);
        totals.writeSize += static_cast<double>(written);
        totals.unknownSize += static_cast<double>(unknown);
    }
    return totals;
}

bool inWholeSeconds(const Requests& requests)
{
    return std::ranges::all_of(requests.time, [](Nanos time) { return time % nanosPerSecond == 0; });
}

void extend(RequestStream& stream, const Requests& requests)
{
    if (requests.count() == 0)
        return;
    stream.wholeSeconds = (stream.wholeSeconds || stream.totals.count == 0) && inWholeSeconds(requests);
    for (std::size_t from = 0; from < requests.count(); from += blockRequests) {
        const std::size_t to = std::min(requests.count(), from + blockRequests);
        stream.blocks.push_back({totalsOf(requests, from, to), encodeBlock(requests, from, to)});
        stream.totals.add(stream.blocks.back().totals);
    }
}

RequestStream makeStream(const QString& name, Requests requests)
{
    requests.sortByTime();
    RequestStream stream{.name = name};
    extend(stream, requests);
    return stream;
}

Requests unpack(const RequestBlock& block)
{
    Requests requests;
    decodeBlock(block, requests);
    return requests;
}

Requests unpack(const RequestStream& stream, TimeRange range)
{
    const auto overlaps = [&](const RequestBlock& block) {
        return block.totals.last >= range.from && block.totals.first < range.to;
    };
    std::size_t most = 0;
    for (const RequestBlock& block : stream.blocks)
        most += overlaps(block) ? std::min(static_cast<std::size_t>(block.totals.count), blockRequests) : 0;
    Requests requests;
    requests.time.reserve(most);
    requests.size.reserve(most);
    requests.op.reserve(most);
    for (const RequestBlock& block : stream.blocks) {
        if (range.contains(block.totals.first) && range.contains(block.totals.last)) {
            decodeBlock(block, requests);
        } else if (overlaps(block)) {
            const Requests all = unpack(block);
            const auto at = [&](Nanos time) { return std::ranges::lower_bound(all.time, time) - all.time.begin(); };
            requests.append(all, at(range.from), std::max(at(range.from), at(range.to)));
        }
    }
    return requests;
}

} // namespace headroom
