#include "core/auction/analysis.h"

#include "core/auction/bids.h"
#include "core/auction/welfare_bound.h"
#include "core/base/parallel.h"

#include <numeric>

namespace headroom::auction {
namespace {

int drawCount(const Problem& problem)
{
    return problem.isModelled() ? problem.settings.model.draws : 1;
}

// Every draw's totals, but only the sale of the draw to keep, if there is one.
Replay replayDraws(const Problem& problem, Mechanism mechanism, Terms terms, std::optional<int> kept,
                   const Progress& progress)
{
    Replay replay{.draws = std::vector<Totals>(drawCount(problem))};
    const auto replayDraw = [&](std::size_t draw) {
        const std::vector<Bid> bids = bidsOf(problem, static_cast<int>(draw), progress);
        const Book book = makeBook(bids, problem.pool, mechanism, progress);
        Sale sale = sell(book, terms, progress.silent());
        replay.draws[draw] = totalsOf(book, sale);
        if (static_cast<int>(draw) == kept) {
            replay.sale = std::move(sale);
            replay.totals = replay.draws[draw];
        }
    };
    parallelFor(replay.draws.size(), replayDraw, progress);
    return replay;
}

// A fleet also pays for waking its servers and for those that are part full, which depends on what is sold.
double defaultReserve(const Problem& problem, const Progress& progress)
{
    const Pool& pool = problem.pool;
    if (pool.fleet.empty() || !pool.runningCost)
        return pool.runningCost.value_or(0);
    std::vector<double> prices(drawCount(problem));
    const auto priceDraw = [&](std::size_t draw) {
        const std::vector<Bid> bids = bidsOf(problem, static_cast<int>(draw), progress);
        prices[draw] =
            breakEvenPrice(makeBook(bids, pool, Mechanism::FixedPrice, progress), *pool.runningCost, progress);
    };
    parallelFor(prices.size(), priceDraw, progress.silent());
    return std::ranges::max(prices);
}

int medianDraw(const std::vector<Totals>& draws)
{
    std::vector<int> order(draws.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int draw) { return draws[draw].revenue; });
    return order[(order.size() - 1) / 2];
}

} // namespace

Analysis analyse(const Problem& problem, const Progress& progress)
{
    const AuctionSettings& settings = problem.settings;
    Analysis analysis{.mechanism = settings.mechanism,
                      .terms = {settings.reserve ? *settings.reserve : defaultReserve(problem, progress),
                                toNanos(settings.intervalS)}};
    Replay& replay = analysis.replays[static_cast<std::size_t>(settings.mechanism)];
    const double drawn = 1 - 1.0 / drawCount(problem); // the share of the work that finds the median draw
    if (drawCount(problem) > 1) {
        replay = replayDraws(problem, settings.mechanism, analysis.terms, {}, progress.part(0, drawn));
        analysis.draw = medianDraw(replay.draws);
    }

    analysis.bids = bidsOf(problem, analysis.draw, progress);
    const Book book = makeBook(analysis.bids, problem.pool, settings.mechanism, progress);
    analysis.obstacles = book.obstacles;
    replay.sale = sell(book, analysis.terms, progress.part(drawn, 1));
    replay.totals = totalsOf(book, replay.sale);
    if (replay.draws.empty())
        replay.draws = {replay.totals};
    return analysis;
}

void compareMechanisms(const Problem& problem, Analysis& analysis, const Progress& progress)
{
    for (std::size_t index = 0; index < mechanisms.size(); ++index) {
        const Progress part = progress.part(0.1 * index, 0.1 * (index + 1), tr("Comparing mechanisms"));
        if (mechanisms[index] != analysis.mechanism)
            analysis.replays[index] = replayDraws(problem, mechanisms[index], analysis.terms, analysis.draw, part);
    }
    const Book book = makeBook(analysis.bids, problem.pool, Mechanism::FixedPrice, progress); // needs no ranking
    const auto finish = [&](std::size_t task) {
        if (task == 0)
            analysis.tuning = tuneReserve(book, analysis.terms, progress.part(0.3, 1, tr("Tuning the reserve")));
        else
            analysis.welfareBound = welfareBound(book, progress.silent());
    };
    parallelFor(2, finish, progress.silent());
}

} // namespace headroom::auction
