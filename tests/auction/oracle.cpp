#include "tests/auction/oracle.h"

#include <numeric>
#include <set>

namespace headroom::auction::oracle {
namespace {

double capacityAt(const Pool& pool, Nanos time)
{
    double units = 0;
    for (const PoolStep& step : pool.steps)
        if (step.from <= time)
            units = step.units;
    return units;
}

bool hasRoom(const Case& of, const std::vector<Run>& runs, Nanos from, Nanos to, double size)
{
    const auto hasRoomAt = [&](Nanos time) {
        double used = size;
        for (const Run& run : runs)
            used += run.from <= time && time < run.to ? of.bids[run.bid].size : 0;
        return time < from || time >= to || used <= capacityAt(of.pool, time);
    };
    return hasRoomAt(from) && std::ranges::all_of(of.pool.steps, hasRoomAt, &PoolStep::from) &&
           std::ranges::all_of(runs, hasRoomAt, &Run::from);
}

// The bids that meet the reserve, in the order that they are looked at.
std::vector<std::size_t> ranked(const Case& of, Mechanism mechanism)
{
    std::vector<std::size_t> order(of.bids.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::size_t bid) { return of.bids[bid].density() < of.reserve; });
    if (mechanism != Mechanism::FixedPrice)
        std::ranges::sort(order, {}, [&](std::size_t index) {
            const Bid& bid = of.bids[index];
            return std::tuple(-bid.density(), bid.latestStart(), bid.length, bid.size, bid.row);
        });
    return order;
}

std::vector<std::size_t> greedy(const Case& of, const std::vector<std::size_t>& order, double room,
                                std::optional<std::size_t> without)
{
    std::vector<std::size_t> winners;
    for (const std::size_t bid : order) {
        if (bid != without && of.bids[bid].size <= room) {
            room -= of.bids[bid].size;
            winners.push_back(bid);
        }
    }
    return winners;
}

double bestFrom(const Case& of, std::size_t next, std::vector<Run>& runs)
{
    if (next == of.bids.size())
        return 0;
    const Bid& bid = of.bids[next];
    double best = bestFrom(of, next + 1, runs);
    for (Nanos start = bid.arrival; start <= bid.latestStart(); start += quarterHour) {
        if (hasRoom(of, runs, start, start + bid.length, bid.size)) {
            runs.push_back({next, start, start + bid.length});
            best = std::max(best, bid.value + bestFrom(of, next + 1, runs));
            runs.pop_back();
        }
    }
    return best;
}

} // namespace

Case randomCase(Random& random, std::size_t mostBids)
{
    const auto between = [&](std::size_t low, std::size_t high) {
        return static_cast<Nanos>(low + random.below(high - low + 1));
    };
    Case made{.pool = fixedPool(static_cast<double>(between(2, 8))), .reserve = random.chance(0.5) ? 0 : 0.5};
    if (random.chance(0.5))
        for (Nanos from = quarterHour * between(0, 4); from < 8 * hour; from += quarterHour * between(1, 8))
            made.pool.steps.push_back({from, static_cast<double>(between(1, 8))});

    const bool hasTies = random.chance(0.3);
    const std::size_t mostWait = random.chance(0.2) ? 10 * mostBids : 8;
    for (Nanos row = between(3, mostBids); row > 0; --row) {
        Bid bid{.arrival = quarterHour * between(0, mostBids / 2),
                .length = quarterHour * between(1, 6),
                .size = static_cast<double>(between(1, 4)),
                .row = row};
        bid.deadline = bid.arrival + bid.length + quarterHour * between(0, mostWait);
        bid.value = (hasTies ? 0.25 * static_cast<double>(between(0, 4)) : random.uniform(0.1, 2)) * bid.unitHours();
        made.bids.push_back(bid);
    }
    std::ranges::stable_sort(made.bids, {}, &Bid::arrival);
    return made;
}

std::vector<std::optional<Nanos>> plainStarts(const Case& of, Mechanism mechanism)
{
    std::set<Nanos> moments;
    for (const Bid& bid : of.bids)
        moments.insert(bid.arrival);
    for (const PoolStep& step : of.pool.steps)
        moments.insert(step.from);

    const std::vector<std::size_t> order = ranked(of, mechanism);
    std::vector<std::optional<Nanos>> starts(of.bids.size());
    std::vector<Run> running;
    for (const Nanos now : moments) {
        std::erase_if(running, [&](const Run& run) { return run.to <= now; });
        for (const std::size_t index : order) {
            const Bid& bid = of.bids[index];
            if (!starts[index] && bid.arrival <= now && now <= bid.latestStart() &&
                hasRoom(of, running, now, now + bid.length, bid.size)) {
                starts[index] = now;
                running.push_back({index, now, now + bid.length});
                moments.insert(now + bid.length);
            }
        }
    }
    return starts;
}

double criticalValue(Case of, std::size_t winner)
{
    double loses = 0;
    double wins = of.bids[winner].value;
    for (int halving = 0; halving < 32; ++halving) {
        const double middle = of.bids[winner].value = (loses + wins) / 2;
        (plainStarts(of)[winner] ? wins : loses) = middle;
    }
    return wins;
}

PlainRounds plainRounds(const Case& of, Nanos interval)
{
    PlainRounds result{std::vector<double>(of.bids.size()), std::vector<bool>(of.bids.size())};
    std::vector<Nanos> left;
    for (const Bid& bid : of.bids) {
        bool canWin = false;
        for (Nanos start = bid.arrival; start <= bid.latestStart() && !canWin; start += quarterHour)
            canWin = hasRoom(of, {}, start, start + bid.length, bid.size);
        left.push_back(canWin ? bid.length : 0);
    }
    for (Nanos now = 0; now < std::ranges::max(of.bids, {}, &Bid::deadline).deadline; now += interval) {
        std::vector<std::size_t> order = ranked(of, Mechanism::Periodic);
        std::erase_if(order, [&](std::size_t bid) {
            return left[bid] == 0 || of.bids[bid].arrival > now || now + left[bid] > of.bids[bid].deadline;
        });
        double room = capacityAt(of.pool, now);
        for (const PoolStep& step : of.pool.steps)
            if (now < step.from && step.from < now + interval)
                room = std::min(room, step.units);

        const std::vector<std::size_t> winners = greedy(of, order, room, {});
        for (const std::size_t winner : winners) {
            double price = of.reserve;
            for (const std::size_t other : greedy(of, order, room, winner))
                if (std::ranges::count(winners, other) == 0)
                    price = std::max(price, of.bids[other].density());
            const Nanos ran = std::min(left[winner], interval);
            result.payments[winner] += price * of.bids[winner].size * toHours(ran);
            left[winner] -= ran;
            result.served[winner] = left[winner] == 0;
        }
    }
    return result;
}

double bestWelfare(const Case& of)
{
    std::vector<Run> runs;
    return bestFrom(of, 0, runs);
}

bool fitsPool(const Case& of, const std::vector<Run>& runs)
{
    return hasRoom(of, runs, -horizon, horizon, 0);
}

Sale sellCase(const Case& of, Mechanism mechanism, Nanos interval)
{
    return sell(makeBook(of.bids, of.pool, mechanism), {of.reserve, interval});
}

} // namespace headroom::auction::oracle
