#include "core/auction/tuning.h"

#include "core/base/parallel.h"

namespace headroom::auction {
namespace {

constexpr int candidateCount = 20;

enum class Rounding { Down, Up };

// To three digits: a price that can be posted.
double postable(double price, Rounding rounding)
{
    if (price <= 0)
        return 0;
    const double scale = std::pow(10, 2 - std::floor(std::log10(price)));
    const double digits = comparable(price * scale);
    return comparable((rounding == Rounding::Up ? std::ceil(digits) : std::floor(digits)) / scale);
}

// The densities that cut off equal shares of the bids' value. No reserve earns more than the value that it lets in, so
// these are close together wherever there is much to gain or lose. The book is ranked by density.
std::vector<double> candidateReserves(const Book& book, double current)
{
    double total = 0;
    for (const Entry& entry : book.entries)
        total += book.bids[entry.bid].value;

    std::vector<double> reserves{0, current};
    double above = 0;
    int cuts = 0;
    for (const Entry& entry : book.entries) {
        above += book.bids[entry.bid].value;
        for (; cuts < candidateCount && above >= total * ((cuts + 1.0) / candidateCount); ++cuts)
            reserves.push_back(postable(entry.density, Rounding::Down));
    }
    std::ranges::sort(reserves);
    reserves.erase(std::ranges::unique(reserves).begin(), reserves.end());
    return reserves;
}

} // namespace

// A higher price sells less, which leaves servers emptier and raises the cost of a unit-hour again.
double breakEvenPrice(const Book& book, double least, const Progress& progress)
{
    for (double price = least;;) {
        const Totals totals = totalsOf(book, sellAtReserve(book, price, progress));
        const double unitCost = totals.unitHours > 0 ? totals.cost.value_or(0) / totals.unitHours : 0;
        if (comparable(unitCost) <= comparable(price))
            return price;
        price = postable(unitCost, Rounding::Up);
    }
}

std::optional<Tuning> tuneReserve(const Book& book, Terms terms, const Progress& progress)
{
    const std::vector<Moment>& arrivals = book.arrivals;
    if (arrivals.size() < 2)
        return {};
    // Bids that arrive together stay together.
    auto middle = std::ranges::lower_bound(arrivals, arrivals[arrivals.size() / 2].time, {}, &Moment::time);
    if (middle == arrivals.begin())
        middle = std::ranges::upper_bound(arrivals, middle->time, {}, &Moment::time);
    if (middle == arrivals.end())
        return {};
    const std::size_t cut = std::ranges::lower_bound(book.bids, middle->time, {}, &Bid::arrival) - book.bids.begin();

    std::array<Book, 2 * mechanisms.size()> books; // the two halves for each mechanism
    parallelFor(books.size(), [&](std::size_t index) {
        const auto half = index % 2 == 0 ? book.bids.first(cut) : book.bids.subspan(cut);
        books[index] = makeBook(half, *book.pool, mechanisms[index / 2], progress);
    });
    Tuning tuning{.reserves = candidateReserves(books.front(), terms.reserve), .split = middle->time};
    tuning.current = std::ranges::find(tuning.reserves, terms.reserve) - tuning.reserves.begin();

    for (ReserveSweep& sweep : tuning.sweeps) {
        sweep.firstHalf.resize(tuning.reserves.size());
        sweep.secondHalf.resize(tuning.reserves.size());
    }
    const auto replay = [&](std::size_t task) {
        const std::size_t index = task % books.size();
        const std::size_t candidate = task / books.size();
        const Sale sale = sell(books[index], {tuning.reserves[candidate], terms.interval}, progress.silent());
        ReserveSweep& sweep = tuning.sweeps[index / 2];
        (index % 2 == 0 ? sweep.firstHalf : sweep.secondHalf)[candidate] = totalsOf(books[index], sale);
    };
    parallelFor(books.size() * tuning.reserves.size(), replay, progress);
    for (ReserveSweep& sweep : tuning.sweeps)
        sweep.best = std::ranges::max_element(sweep.firstHalf, {}, &Totals::gain) - sweep.firstHalf.begin();
    return tuning;
}

} // namespace headroom::auction
