#include "core/auction/analysis.h"
#include "core/auction/bids.h"
#include "core/auction/welfare_bound.h"
#include "core/base/random.h"
#include "core/trace/import.h"
#include "tests/bench/measure.h"
#include "tests/support/files.h"

#include <QFileInfo>

#include <numeric>

using namespace headroom;
using namespace headroom::auction;
using namespace headroom::bench;

namespace {

constexpr int thunderJobs = 113'613;
constexpr double thunderProcessors = 4008;

// Poisson arrivals of hour-long jobs (on average) that ask for `load` times what 256 units hold.
JobLog steadyJobs(int count, double load, const std::vector<double>& sizes)
{
    const double meanSize = std::reduce(sizes.begin(), sizes.end()) / static_cast<double>(sizes.size());
    Random random(1);
    JobLog log;
    for (Nanos submit = 0; std::ssize(log.jobs) < count;) {
        submit += toNanos(random.exponential(meanSize * secondsPerHour / (256 * load)));
        log.jobs.push_back({.submit = submit,
                            .length = toNanos(1 + random.exponential(secondsPerHour)),
                            .size = sizes[random.below(sizes.size())]});
    }
    return log;
}

Problem problemOf(const JobLog& log, double capacity, double graceS = BidModel().graceS)
{
    Problem problem{.log = log, .origin = log.jobs.front().submit, .pool = fixedPool(capacity)};
    problem.settings.model.graceS = graceS;
    return problem;
}

// Ranking, replay and exact payments, at no reserve: the slowest, as a reserve ends forks early.
Timing timeOnline(const QString& what, const Problem& problem, const std::optional<Timing>& usual = {})
{
    const std::vector<Bid> bids = bidsOf(problem);
    const Timing timing =
        measure([&] { sellOnline(makeBook(bids, problem.pool, Mechanism::Online), 0); }, usual ? 1 : 5);
    print(what, timing);
    if (usual)
        print("  against the usual, in processor time", timing.cpuS / usual->cpuS, "times");
    return timing;
}

void timeUsual(const QString& name, const Problem& problem, const Timing& exact)
{
    const std::vector<Bid> bids = bidsOf(problem);
    const Book book = makeBook(bids, problem.pool, Mechanism::Online);
    const Sale sale = sellOnline(book, 0);

    // Each replay leaves out one winner, and is spared the ranking.
    constexpr std::size_t sample = 10;
    double replaysS = 0;
    for (std::size_t pick = 0; pick < sample; ++pick) {
        Book without = book;
        const std::size_t winner = sale.runs[pick * sale.runs.size() / sample].bid;
        std::erase_if(without.arrivals,
                      [&](const Moment& arrival) { return book.entries[arrival.rank].bid == winner; });
        replaysS += measure([&] { sellAtReserve(without, 0); }, 1).cpuS;
    }
    const double baselineS = replaysS / sample * static_cast<double>(sale.runs.size());
    print("  baseline: one full replay for each winner, estimated from 10", baselineS, "s of processor time");
    print("  faster than the baseline by", baselineS / exact.cpuS, "times");

    double bound = 0;
    print(name + ": periodic auction", measure([&] { sellPeriodically(book, {}); }));
    print(name + ": bound on welfare", measure([&] { bound = welfareBound(book); }, 1));
    print("  the online auction's welfare", 100 * totalsOf(book, sale).welfare / bound, "% of the bound");
    const auto study = [&] {
        Analysis analysis = analyse(problem);
        compareMechanisms(problem, analysis);
    };
    print(name + ": three mechanisms, five draws, bound and tuning", measure(study, 1));
}

void timeThunder(const QString& path)
{
    const Trace thunder = importTrace({path});
    const Problem problem = problemOf(thunder.jobs, thunderProcessors);
    const Timing usual =
        timeOnline(QString("LLNL-Thunder, %1 jobs: exact payments").arg(thunder.jobs.jobs.size()), problem);
    timeUsual("LLNL-Thunder", problem, usual);
    for (const int days : {1, 7})
        timeOnline(QString("LLNL-Thunder on a quarter of its processors, waiting %1 h more").arg(24 * days),
                   problemOf(thunder.jobs, thunderProcessors / 4, days * secondsPerDay), usual);
}

void timeGenerated()
{
    const JobLog calm = steadyJobs(thunderJobs, 0.9, {1, 2, 4});
    const Timing usual = timeOnline("Generated, as many jobs, load 0.9: exact payments", problemOf(calm, 256));
    timeUsual("Generated", problemOf(calm, 256), usual);
    const JobLog large = steadyJobs(10 * thunderJobs, 0.9, {1, 2, 4});
    timeOnline("Generated, ten times as many", problemOf(large, 256), usual);

    const JobLog overload = steadyJobs(thunderJobs, 2, {1, 2, 4});
    timeOnline("Generated, load 2, waiting 24 h more", problemOf(overload, 256, secondsPerDay), usual);
    timeOnline("Generated, load 2, waiting a year", problemOf(overload, 256, 365 * secondsPerDay), usual);
    const JobLog alike = steadyJobs(thunderJobs, 2, {4});
    timeOnline("Generated, load 2, one size, waiting 24 h more", problemOf(alike, 256, secondsPerDay), usual);
}

} // namespace

int main()
{
    if (const QString thunder = test::recordedPath("jobs/LLNL-Thunder-2007-1.1-cln.swf.gz"); QFileInfo::exists(thunder))
        timeThunder(thunder);
    else
        std::puts("LLNL-Thunder is not here; set HEADROOM_DATA to the folder of recorded traces.");
    timeGenerated();
}
