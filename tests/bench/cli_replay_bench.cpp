// Replayed plans, back-tests and events on the recorded storage tier, each as a whole process.

#include "tests/bench/measure.h"
#include "tests/cli/program.h"
#include "tests/support/files.h"

#include <QCoreApplication>
#include <QFileInfo>

using namespace headroom;
using namespace headroom::bench;
using namespace headroom::test;

namespace {

QJsonObject timed(const QString& what, QStringList call, int workloads, const QStringList& settings)
{
    call << recordedPath(QString("storage-tier/scenario-%1.json").arg(workloads)) << "--json";
    for (const QString& setting : settings)
        call << "--set" << setting;
    Outcome outcome;
    const Timing timing = measure([&] { outcome = runCli(call); }, 1);
    if (outcome.status != 0)
        qFatal("%s", qPrintable(outcome.errors));
    const QJsonObject json = outcome.json();
    print(QString("%1 workloads: %2").arg(workloads).arg(what), timing.wallS,
          QString("s, %1 servers").arg(json["servers"].toInt()));
    return json;
}

void printOutcomes(const QString& what, const QJsonValue& outcomes)
{
    print("  " + what, 100 * outcomes["late_share"].toDouble(),
          QString("% late, %1% over limits, %2% of workloads within SLO")
              .arg(100 * outcomes["over_limits_share"].toDouble(), 0, 'f', 2)
              .arg(100 * outcomes["meeting_share"].toDouble(), 0, 'f', 1));
}

void backTest(const QString& what, int workloads, const QStringList& settings)
{
    const QJsonValue test =
        timed(what + ", with its back-test", {"place", "--detail"}, workloads, settings).value("back_test");
    printOutcomes(QString("second half, on the %1 servers planned for the first").arg(test["servers"].toInt()), test);
    if (test["held_back"].isObject())
        printOutcomes("the same, held back", test["held_back"]);
}

} // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    if (!QFileInfo::exists(recordedPath())) {
        std::puts("The recorded traces are not here; set HEADROOM_DATA to their folder.");
        return 0;
    }
    const QString replayed = "placement.assurance=replayed";
    for (const int workloads : {62, 300}) {
        timed("replayed", {"place"}, workloads, {replayed});
        backTest("replayed", workloads, {replayed});
    }
    backTest("replayed, default margin", 62, {replayed, "placement.margin=null"});
    backTest("guaranteed", 62, {"placement.io_max=true"});
    backTest("guaranteed, default margin", 62, {"placement.io_max=true", "placement.margin=null"});
    timed("310 arrivals and departures, with baselines", {"events"}, 62, {"placement.events=events-62.csv"});
}
