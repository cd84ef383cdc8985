// Prints the comparison of mechanisms on recorded job logs that docs/auction.md gives.
#include "core/auction/analysis.h"
#include "core/trace/import.h"
#include "tests/support/files.h"

#include <QFileInfo>

#include <cstdio>

using namespace headroom;
using namespace headroom::auction;

namespace {

struct RecordedLog {
    const char* name;
    const char* file;
    double processors;
};

constexpr std::array recordedLogs{RecordedLog{"KTH-SP2", "KTH-SP2-1996-2.1-cln.swf.gz", 100},
                                  RecordedLog{"LLNL-Atlas", "LLNL-Atlas-2006-2.1-cln.swf.gz", 9216},
                                  RecordedLog{"LLNL-Thunder", "LLNL-Thunder-2007-1.1-cln.swf.gz", 4008},
                                  RecordedLog{"MetaCentrum", "METACENTRUM-2009-2.swf.gz", 806},
                                  RecordedLog{"NASA-iPSC", "NASA-iPSC-1993-3.1-cln.swf.gz", 128}};

// Whether the online auction serves more bids than the periodic one, and takes less from each, in each draw.
void printClaim(const Analysis& analysis)
{
    const std::vector<Totals>& online = analysis.of(Mechanism::Online).draws;
    const std::vector<Totals>& periodic = analysis.of(Mechanism::Periodic).draws;
    int servesMore = 0;
    int takesLess = 0;
    for (std::size_t draw = 0; draw < online.size(); ++draw) {
        servesMore += online[draw].served > periodic[draw].served;
        takesLess += online[draw].revenuePerServed() < periodic[draw].revenuePerServed();
    }
    std::printf("  of %zu draws, online serves more in %d and takes less from each in %d\n", online.size(), servesMore,
                takesLess);
}

void printComparison(const RecordedLog& recorded, const JobLog& log, double shareOfMachine, double reserve)
{
    Problem problem{.log = log, .pool = fixedPool(recorded.processors * shareOfMachine)};
    problem.origin = log.jobs.front().submit;
    problem.settings.reserve = reserve;
    Analysis analysis = analyse(problem);
    compareMechanisms(problem, analysis);

    std::printf("%s, %zu jobs, %g units, reserve %g\n", recorded.name, log.jobs.size(), problem.pool.peakUnits(),
                reserve);
    constexpr std::array names{"online", "periodic", "fixed-price"};
    for (std::size_t index = 0; index < mechanisms.size(); ++index) {
        const Replay& replay = analysis.replays[index];
        const auto [least, most] = std::ranges::minmax(replay.draws, {}, &Totals::revenue);
        const ReserveSweep& sweep = analysis.tuning->sweeps[index];
        std::printf(
            "  %-11s served %5.1f%%, from each %7.2f, revenue %9.0f (%.0f to %.0f; %.1f%% unfinished), welfare "
            "%.1f%% of bound; second half %.0f, tuned to %g: %.0f\n",
            names[index], 100 * replay.totals.servedShare, replay.totals.revenuePerServed(), replay.totals.revenue,
            least.revenue, most.revenue, 100 * replay.totals.unfinishedRevenue / replay.totals.revenue,
            100 * replay.totals.welfare / analysis.welfareBound, sweep.secondHalf[analysis.tuning->current].revenue,
            analysis.tuning->reserves[sweep.best], sweep.secondHalf[sweep.best].revenue);
    }
    printClaim(analysis);
}

} // namespace

int main()
{
    if (!QFileInfo::exists(test::recordedPath("jobs"))) {
        std::puts("The recorded job logs are not here; set HEADROOM_DATA to the folder of recorded traces.");
        return 0;
    }
    for (const RecordedLog& recorded : recordedLogs) {
        const Trace trace = importTrace({test::recordedPath(QString("jobs/") + recorded.file)});
        for (const double shareOfMachine : {1.0, 0.5})
            printComparison(recorded, trace.jobs, shareOfMachine, 0.15);
    }
}
