#include "core/auction/book.h"

#include "core/auction/radix_sort.h"

#include <algorithm>
#include <bit>

namespace headroom::auction {
namespace {

constexpr double tickSlack = 1e-4; // forgives the rounding of decimal fractions

std::vector<CapacityStep> capacitySteps(const Pool& pool, double ticksPerUnit)
{
    std::vector<CapacityStep> steps;
    for (const PoolStep& step : pool.steps) {
        const auto capacity = static_cast<Ticks>(step.units * ticksPerUnit + tickSlack);
        if (steps.empty() || steps.back().capacity != capacity)
            steps.push_back({step.from, capacity});
    }
    steps.push_back({never, 0});
    return steps;
}

// Whether the pool, with nothing else in it, holds the bid for its whole length at some time in its window.
bool hasStretch(const std::vector<CapacityStep>& steps, const Bid& bid, Ticks size)
{
    Nanos start = bid.arrival;
    auto step = std::ranges::upper_bound(steps, start, {}, &CapacityStep::from) - 1;
    for (; start <= bid.latestStart() && step->from < start + bid.length; ++step)
        if (step->capacity < size)
            start = (step + 1)->from;
    return start <= bid.latestStart();
}

// By falling density; ties go to the earlier latest start, the shorter, the smaller, then the earlier row.
std::vector<Entry> byDensity(const std::vector<Entry>& entries, std::span<const Bid> bids, const Progress& progress)
{
    // The bits of doubles that are not negative are in the order of their values.
    std::vector<std::pair<std::uint64_t, const Entry*>> keys;
    keys.reserve(entries.size());
    for (const Entry& entry : entries)
        keys.emplace_back(~std::bit_cast<std::uint64_t>(entry.density), &entry);
    radixSort(keys, [](const auto& key) { return key.first; }, progress);

    std::vector<Entry> ranked;
    ranked.reserve(entries.size());
    for (const auto& key : keys)
        ranked.push_back(*key.second);
    const auto tieBreak = [&](const Entry& entry) {
        return std::tie(entry.latestStart, entry.length, entry.size, bids[entry.bid].row, entry.bid);
    };
    for (auto first = ranked.begin(); first != ranked.end();) {
        const auto last = std::find_if(first, ranked.end(), [&](const Entry& e) { return e.density < first->density; });
        std::ranges::sort(first, last, {}, tieBreak);
        first = last;
    }
    return ranked;
}

void listMoments(Book& book, const Progress& progress)
{
    book.arrivals.assign(book.bids.size(), {});
    book.expiries.reserve(book.entries.size());
    for (Rank rank = 0; rank < book.entries.size(); ++rank) {
        const Entry& entry = book.entries[rank];
        book.arrivals[entry.bid] = {book.bids[entry.bid].arrival, rank, entry.size};
        book.expiries.push_back({entry.latestStart, rank, entry.size});
    }
    std::erase_if(book.arrivals, [](const Moment& arrival) { return arrival.size == 0; });
    radixSort(book.expiries, [](const Moment& expiry) { return expiry.time + horizon; }, progress);
}

} // namespace

Book makeBook(std::span<const Bid> bids, const Pool& pool, Mechanism mechanism, const Progress& progress)
{
    const double ticksPerUnit = std::pow(10, std::floor(std::log10(1e9 / std::max(pool.peakUnits(), 1e-9))));
    Book book{.bids = bids, .pool = &pool, .mechanism = mechanism, .steps = capacitySteps(pool, ticksPerUnit)};
    const Ticks widest = std::ranges::max(book.steps, {}, &CapacityStep::capacity).capacity;

    book.entries.reserve(bids.size());
    for (std::uint32_t index = 0; index < bids.size(); ++index) {
        progress.check();
        const Bid& bid = bids[index];
        const auto size = static_cast<Ticks>(std::clamp(std::ceil(bid.size * ticksPerUnit - tickSlack), 1.0, 2e9));
        const Obstacle obstacle = bid.unitHours() <= 0                 ? Obstacle::Empty
                                  : size > widest                      ? Obstacle::TooWide
                                  : bid.latestStart() < bid.arrival    ? Obstacle::EarlyDeadline
                                  : !hasStretch(book.steps, bid, size) ? Obstacle::NoStretch
                                                                       : Obstacle::None;
        book.obstacles.push_back(obstacle);
        if (obstacle == Obstacle::None)
            book.entries.push_back({bid.latestStart(), bid.length, comparable(bid.density()), size, index});
    }
    if (mechanism != Mechanism::FixedPrice)
        book.entries = byDensity(book.entries, bids, progress);
    listMoments(book, progress);
    std::vector<Ticks> sizes(book.entries.size());
    std::ranges::transform(book.entries, sizes.begin(), &Entry::size);
    book.seating = seatBids(sizes);
    return book;
}

double comparable(double price)
{
    if (price < 1e-200)
        return 0;
    const double scale = std::pow(10, 11 - std::floor(std::log10(price)));
    return std::round(price * scale) / scale;
}

std::vector<Moment> meetingReserve(const Book& book, std::span<const Moment> moments, double reserve)
{
    const double least = comparable(reserve);
    std::vector<Moment> kept;
    kept.reserve(moments.size() + 1);
    for (const Moment& moment : moments)
        if (book.entries[moment.rank].density >= least)
            kept.push_back(moment);
    kept.push_back({.time = never});
    return kept;
}

} // namespace headroom::auction
