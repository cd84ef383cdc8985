#include "core/trace/read/stream_packer.h"

#include "core/base/parallel.h"
#include "core/trace/block_codec.h"
#include "core/trace/reorder.h"

#include <algorithm>

namespace headroom::reading {
namespace {

// The requests of all workloads together that may wait uncompressed, and the least that make a block worth its header.
constexpr std::size_t mostWaiting = 2 << 20;
constexpr std::size_t smallestBlock = 1024;

// Packs the first `count` requests, which are in time order, and removes them.
void packFirst(RequestStream& stream, Requests& requests, std::size_t count)
{
    Requests rest;
    rest.append(requests, count, requests.count());
    requests.resize(count);
    extend(stream, requests);
    requests = std::move(rest);
}

// Merges blocks that overlap in time. Only those that do are ever unpacked together.
RequestStream inTimeOrder(RequestStream stream, const Progress& progress)
{
    std::vector<RequestBlock>& blocks = stream.blocks;
    const auto overlap = [](const RequestBlock& a, const RequestBlock& b) { return b.totals.first < a.totals.last; };
    if (std::ranges::adjacent_find(blocks, overlap) == blocks.end())
        return stream;
    std::ranges::stable_sort(blocks, {}, [](const RequestBlock& block) { return block.totals.first; });
    RequestStream ordered{.name = stream.name};
    Requests open;
    for (auto next = blocks.begin(); next != blocks.end();) {
        // At least as many as are open already, so that no request is sorted more than a few times.
        for (const std::size_t wanted = 2 * open.count() + 1; next != blocks.end() && open.count() < wanted; ++next) {
            progress.check();
            decodeBlock(std::exchange(*next, {}), open);
        }
        sortByTime(open, progress);
        if (next != blocks.end()) {
            const std::size_t settled = std::ranges::upper_bound(open.time, next->totals.first) - open.time.begin();
            packFirst(ordered, open, settled - settled % blockRequests);
        }
    }
    extend(ordered, open);
    return ordered;
}

} // namespace

void StreamPacker::open(std::size_t /*workload*/, const QString& name)
{
    m_workloads.push_back({.stream = {.name = name}});
}

void StreamPacker::add(std::size_t workload, const Requests& batch)
{
    auto& [stream, waiting] = m_workloads[workload];
    waiting.append(batch, 0, batch.count());
    if (waiting.count() < std::clamp(mostWaiting / m_workloads.size(), smallestBlock, blockRequests))
        return;
    waiting.sortByTime();
    packFirst(stream, waiting,
              waiting.count() - (waiting.count() > blockRequests ? waiting.count() % blockRequests : 0));
}

std::vector<RequestStream> StreamPacker::finish(const Progress& progress)
{
    std::vector<RequestStream> streams(m_workloads.size());
    parallelFor(
        streams.size(),
        [&](std::size_t i) {
            auto [stream, waiting] = std::move(m_workloads[i]);
            waiting.sortByTime();
            extend(stream, waiting);
            streams[i] = inTimeOrder(std::move(stream), progress);
        },
        progress);
    return streams;
}

} // namespace headroom::reading
