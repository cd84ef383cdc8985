// Every command as a whole process, on the sample and on a much enlarged one. Arguments pick commands.

#include "tests/bench/enlarged_sample.h"
#include "tests/bench/measure.h"
#include "tests/cli/program.h"

#include <QCoreApplication>

using namespace headroom;
using namespace headroom::bench;
using namespace headroom::test;

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    const QStringList picked = QCoreApplication::arguments().mid(1);
    const Scratch scratch;
    const QString large = writeEnlargedSample(scratch);
    for (const QString& scenario : {samplePath("today.json"), large}) {
        const QDir folder = QFileInfo(scenario).dir();
        QList<QStringList> calls{{"inspect", folder.filePath("fleet-tasks.csv")}};
        for (const char* study : {"place", "fit", "events", "autoscale", "health", "auction", "budget"})
            calls << QStringList{study, scenario};
        calls << QStringList{"report", scenario, "--pdf", scratch.path("report.pdf")};
        for (const QStringList& call : calls) {
            if (!picked.isEmpty() && !picked.contains(call.front()))
                continue;
            Outcome outcome;
            const Timing timing = measure([&] { outcome = runCli(call); }, scenario == large ? 1 : 3);
            if (outcome.status != 0)
                qFatal("%s", qPrintable(outcome.errors));
            print(call.front() + (scenario == large ? ", enlarged sample" : ", sample"), timing.wallS, "s");
        }
    }
}
