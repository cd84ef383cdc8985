#include "tests/health/planted_fleet.h"

#include <QTest>

using namespace headroom;
using namespace headroom::health;
using namespace headroom::test;

namespace {

Evaluation evaluated(const PlantedFleet& planted)
{
    return evaluate(planted.fleet(), planted.scenario.health, Keep::Findings);
}

sample::FleetPlan faultyPlan(sample::FleetPlan plan, double pace = 0.5)
{
    plan.stragglerShare = 0.05;
    plan.stragglerPace = pace;
    return withFaults(plan, 9, pace);
}

// Tasks that start together on twelve nodes, one after another. `paceAt` gives their progress in a step, and their IPC.
PlantedFleet inLockstep(int steps, const std::function<double(int node, int step, double progressPct)>& paceAt)
{
    constexpr int nodes = 12;
    PlantedFleet planted;
    Telemetry& telemetry = planted.telemetry;
    std::vector<double> progressPct(nodes, 100);
    std::vector<Index> running(nodes);
    Random random(1);
    for (int step = 0; step < steps; ++step)
        for (int node = 0; node < nodes; ++node) {
            if (step == 0)
                telemetry.nodeNames << QString::number(node);
            if (progressPct[node] >= 100) {
                progressPct[node] = 0;
                running[node] = static_cast<Index>(telemetry.taskNames.size());
                telemetry.taskNames << QString::number(running[node]);
                telemetry.taskLogics << "job";
            }
            const double pace = paceAt(node, step, progressPct[node]) * random.logNormal(0.05);
            telemetry.tasks.time.push_back(toNanos(5 * step));
            telemetry.tasks.node.push_back(node);
            telemetry.taskOfSample.push_back(running[node]);
            telemetry.tasks[TaskCounter::ProgressPct].push_back(static_cast<float>(progressPct[node]));
            telemetry.tasks[TaskCounter::Ipc].push_back(static_cast<float>(pace + 0.01));
            progressPct[node] += pace;
        }
    return planted;
}

} // namespace

class HealthDetectionTest : public QObject {
    Q_OBJECT

private slots:
    void findsWhatWasPlanted_data()
    {
        QTest::addColumn<sample::FleetPlan>("plan");
        QTest::addColumn<Recording>("recording");
        QTest::addColumn<double>("pace");
        QTest::addColumn<double>("withinS");
        QTest::newRow("plain") << sample::FleetPlan{} << Recording{} << 0.5 << 20.0;
        QTest::newRow("mild") << sample::FleetPlan{.seed = 2} << Recording{} << 0.68 << 45.0;
        QTest::newRow("noisy") << sample::FleetPlan{.seed = 3, .noise = 0.2} << Recording{} << 0.5 << 60.0;
        QTest::newRow("lost rows") << sample::FleetPlan{.seed = 4} << Recording{.lostRows = 0.2} << 0.5 << 30.0;
        QTest::newRow("empty cells") << sample::FleetPlan{.seed = 5} << Recording{.lostCells = 0.2} << 0.5 << 30.0;
        QTest::newRow("staggered") << sample::FleetPlan{.seed = 6} << Recording{.staggered = true} << 0.5 << 30.0;
        QTest::newRow("coarse progress") << sample::FleetPlan{.seed = 7} << Recording{.progressStepPct = 5} << 0.5
                                         << 120.0;
    }

    void findsWhatWasPlanted()
    {
        QFETCH(sample::FleetPlan, plan);
        QFETCH(Recording, recording);
        QFETCH(double, pace);
        QFETCH(double, withinS);
        Marking marking;
        marking.add(plant(faultyPlan(plan, pace), recording));
        for (const Marks& marks : {marking.faults, marking.stragglers}) {
            QVERIFY(marks.planted >= 9);
            QCOMPARE(marks.found, marks.planted);
            QCOMPARE(marks.falseAlarms, 0);
            QCOMPARE_LE(marks.delayS.value(), withinS);
        }

        const Evaluation healthy = evaluated(plant(plan, recording));
        QCOMPARE(healthy.judgedNodes, 40);
        QVERIFY(healthy.anomalies.empty());
        QVERIFY(healthy.stragglers.empty());
    }

    void cuttingShortChangesNoEarlierDetection()
    {
        const auto alarmsUpTo = [](const Evaluation& result, double untilS) {
            std::vector<std::tuple<Index, Resource, double>> anomalies;
            for (const Anomaly& anomaly : result.anomalies)
                if (anomaly.detectedS <= untilS)
                    anomalies.emplace_back(anomaly.node, anomaly.cause, anomaly.detectedS);
            std::vector<Straggler> stragglers = result.stragglers;
            std::erase_if(stragglers, [&](const Straggler& straggler) { return straggler.detectedS > untilS; });
            return std::pair(anomalies, stragglers);
        };
        for (const Recording& recording : {Recording{}, Recording{.lostRows = 0.1, .staggered = true}}) {
            // Noise puts many alarms near their thresholds, where any use of later data would move them.
            PlantedFleet whole = plant(faultyPlan({.lengthS = 900, .noise = 0.2}, 0.6), recording);
            // Some logics are rare, and come often enough to be compared only late.
            for (qsizetype task = 0; task < whole.telemetry.taskLogics.size(); task += 5)
                whole.telemetry.taskLogics[task] += QString("-rare-%1").arg(task % 67);
            const Evaluation full = evaluated(whole);
            QVERIFY(full.anomalies.size() >= 5 && full.stragglers.size() >= 5);
            std::vector<double> cutsS{full.stragglers[0].detectedS, full.stragglers[4].detectedS};
            for (const Anomaly& anomaly : full.anomalies)
                cutsS.push_back(anomaly.detectedS);
            for (const double untilS : cutsS) {
                PlantedFleet part = whole;
                part.telemetry = cutShort(whole.telemetry, untilS);
                QVERIFY(alarmsUpTo(evaluated(part), whole.plan.lengthS) == alarmsUpTo(full, untilS));
            }
        }
    }

    void eachEpisodeIsReportedOnceWithItsEnd()
    {
        const Evaluation result =
            evaluated(plant({.faults = {{.node = 3, .cause = sample::Cause::Disk, .startS = 400, .lengthS = 300},
                                        {.node = 3, .cause = sample::Cause::Cpu, .startS = 1200, .lengthS = 900}}}));
        QCOMPARE(result.anomalies.size(), 2);
        QCOMPARE(result.anomalies[0].cause, Resource::Disk);
        QVERIFY(std::abs(result.anomalies[0].endedS.value_or(0) - 700) <= 30);
        QVERIFY(std::abs(result.anomalies[0].pace.value() - 0.5) < 0.08);
        QCOMPARE(result.anomalies[1].cause, Resource::Cpu);
        QVERIFY(!result.anomalies[1].endedS);
    }

    void aBriefDipIsNoAnomaly()
    {
        const sample::Fault dip{.node = 3, .cause = sample::Cause::Disk, .startS = 200, .lengthS = 5};
        for (const double stepS : {1, 5})
            QVERIFY(evaluated(plant({.stepS = stepS, .lengthS = 300, .faults = {dip}})).anomalies.empty());
    }

    void tooLittleDataJudgesNobody()
    {
        const Evaluation result = evaluated(plant({.nodes = 2, .faults = {{.node = 1, .startS = 600}}}));
        QCOMPARE(result.judgedNodes, 0);
        QVERIFY(result.anomalies.empty() && result.stragglers.empty());
    }

    void whatSlowsAllTasksAccusesNone()
    {
        // A slow stretch of long tasks that starts inside a bin, and then a slower release.
        const auto slowStretch = [](int, int, double progressPct) { return progressPct > 51.3 ? 0.08 : 0.25; };
        const auto release = [](int, int step, double) { return step < 300 ? 2 : 1.0; };
        for (const Evaluation& result :
             {evaluated(inLockstep(2500, slowStretch)), evaluated(inLockstep(900, release))}) {
            QVERIFY(result.judgedTasks >= 12);
            QCOMPARE(result.stragglers.size(), 0);
        }
    }

    void aBackupIsAdvisedOnlyIfItWouldFinishSooner_data()
    {
        QTest::addColumn<double>("fromPct");
        QTest::addColumn<double>("pace");
        QTest::addColumn<bool>("backup");
        QTest::newRow("slow from the start") << 0.0 << 0.8 << true;
        QTest::newRow("slow near the end") << 70.0 << 0.8 << false;
        QTest::newRow("hung") << 30.0 << 0.0 << true;
    }

    void aBackupIsAdvisedOnlyIfItWouldFinishSooner()
    {
        QFETCH(double, fromPct);
        QFETCH(double, pace);
        QFETCH(bool, backup);
        const Evaluation result = evaluated(inLockstep(200, [&](int node, int step, double progressPct) {
            return node == 0 && step > 150 && progressPct >= fromPct ? pace : 2.01;
        }));
        QCOMPARE(result.stragglers.size(), 1);
        QCOMPARE(result.stragglers[0].backup, backup);
        QVERIFY(std::abs(result.stragglers[0].backupS - 250) < 10);
    }
};

QTEST_GUILESS_MAIN(HealthDetectionTest)
#include "health_detection_test.moc"
