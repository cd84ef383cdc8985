// The auction study on recorded job logs: the comparison of mechanisms that docs/auction.md gives.
#include "core/curve/curve_cache.h"
#include "core/study/study.h"
#include "tests/support/files.h"

#include <QFileInfo>

#include <cstdio>

using namespace headroom;

namespace {

struct RecordedLog {
    const char* file;
    double processors;
};

constexpr std::array recordedLogs{
    RecordedLog{"KTH-SP2-1996-2.1-cln.swf.gz", 100}, RecordedLog{"LLNL-Atlas-2006-2.1-cln.swf.gz", 9216},
    RecordedLog{"LLNL-Thunder-2007-1.1-cln.swf.gz", 4008}, RecordedLog{"METACENTRUM-2009-2.swf.gz", 806},
    RecordedLog{"NASA-iPSC-1993-3.1-cln.swf.gz", 128}};
constexpr int claimSeeds = 5;

void printMechanisms(const Report& report)
{
    const auto printTotals = [&](const char* mechanism) {
        const QJsonValue totals = report.json["mechanisms"][mechanism];
        const double revenue = totals["revenue"].toDouble();
        std::printf("  %-11s served %5.1f%%, from each %7.2f, revenue %9.0f (%.1f%% unfinished), welfare %.1f%% of the "
                    "bound\n",
                    mechanism, 100 * totals["served_share"].toDouble(), totals["revenue_per_served"].toDouble(),
                    revenue, 100 * totals["unfinished_revenue"].toDouble() / revenue,
                    100 * totals["welfare"].toDouble() / report.json["welfare_bound"].toDouble());
    };
    std::ranges::for_each(std::array{"online", "periodic", "fixed-price"}, printTotals);

    std::printf("  second half: %.0f", report.json["tuning"]["present"]["revenue"].toDouble());
    for (const std::vector<Value>& row : findTable(report, "tuned-reserves")->rows)
        std::printf("; %s tuned to %g: %.0f", qPrintable(std::get<QString>(row[0])), std::get<double>(row[1]),
                    std::get<double>(row[2]));
    std::puts("");
}

// The published claim: the online auction serves more bids than the periodic one, and takes less from each.
void printClaim(const StudyRun& full)
{
    Scenario scenario = full.scenario;
    const StudyRun run{scenario, full.traces, full.curves, {}, Depth::Answer};
    scenario.auction.model.draws = 1;
    const auto totalsOf = [&](Mechanism mechanism) {
        scenario.auction.mechanism = mechanism;
        return runStudy(*findStudy("auction"), run).json;
    };
    int holds = 0;
    for (scenario.seed = 1; scenario.seed <= claimSeeds; ++scenario.seed) {
        const QJsonObject online = totalsOf(Mechanism::Online);
        const QJsonObject periodic = totalsOf(Mechanism::Periodic);
        holds += online["served"].toDouble() > periodic["served"].toDouble() &&
                 online["revenue_per_served"].toDouble() < periodic["revenue_per_served"].toDouble();
    }
    std::printf("  online serves more, at less from each, with %d of %d seeds\n", holds, claimSeeds);
}

} // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    if (!QFileInfo::exists(test::recordedPath("jobs"))) {
        std::puts("The recorded job logs are not here; set HEADROOM_DATA to the folder of recorded traces.");
        return 0;
    }
    CurveCache curves;
    for (const RecordedLog& log : recordedLogs) {
        Scenario scenario{.auction = {.jobs = {log.file}, .reserve = 0.15}};
        const StudyRun run{scenario, fileLibrary(test::recordedPath("jobs")), curves};
        for (const double capacity : {log.processors, log.processors / 2}) {
            scenario.auction.capacity = capacity;
            const Report report = runStudy(*findStudy("auction"), run);
            std::printf("%s, %d jobs, %g units\n", log.file, report.json["bids"].toInt(), capacity);
            printMechanisms(report);
            printClaim(run);
        }
    }
}
