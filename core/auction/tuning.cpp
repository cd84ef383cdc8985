#include "core/auction/tuning.h"

#include "core/base/parallel.h"

namespace headroom::auction {
namespace {

constexpr int candidateCount = 20;

// Down to three digits: a price that can be posted, and that the bid it came from still meets.
double postable(double price)
{
    if (price <= 0)
        return 0;
    const double scale = std::pow(10, 2 - std::floor(std::log10(price)));
    return comparable(std::floor(price * scale * (1 + 1e-13)) / scale);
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
            reserves.push_back(postable(entry.density));
    }
    std::ranges::sort(reserves);
    reserves.erase(std::ranges::unique(reserves).begin(), reserves.end());
    return reserves;
}

} // namespace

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
