// Replayed plans, back-tests and events, from files to reports.

#include "core/curve/curve_cache.h"
#include "core/scenario/scenario_json.h"
#include "core/study/study.h"
#include "tests/support/small_tier.h"

#include <QJsonArray>
#include <QTest>

using namespace headroom;
using namespace headroom::test;

namespace {

// In detail, so that `place` has its back-test at either depth.
Report reportOn(const QString& study, const QString& path, const QStringList& settings, Depth depth = Depth::Answer)
{
    const Scenario scenario = parseScenario(readScenarioFile(path, settings));
    CurveCache curves;
    return runStudy(*findStudy(study), {scenario, fileLibrary(QFileInfo(path).path()), curves, {}, depth, true});
}

Report onRecordedTier(const QString& study, const QStringList& settings)
{
    return reportOn(study, recordedPath("storage-tier/scenario-62.json"), settings);
}

QStringList filesOf(const Report& report)
{
    QStringList names;
    for (const Attachment& attachment : report.attachments)
        names << attachment.fileName;
    return names;
}

} // namespace

class ReplayStudyTest : public QObject {
    Q_OBJECT

private slots:
    void aPeriodicTraceDoesNotMeetItselfWhenRotated()
    {
        const Scratch scratch;
        const Report report =
            reportOn("place", writeSmallTier(scratch), {"placement.assurance=replayed", "workloads.slo_ms=250"});
        QCOMPARE(report.json["servers"], 2);
        QCOMPARE(report.json["back_test"]["late_share"], 0);
    }

    void eachWorkloadHasItsLatenciesAgainstItsSlo()
    {
        const Scratch scratch;
        const Report report = reportOn("place", writeSmallTier(scratch), {"placement.assurance=replayed"}, Depth::Full);
        const auto section = std::ranges::find(report.sections, "Workloads", &Section::title);
        QCOMPARE(section->gallery.items.size(), 4U);
        // Workload d is always served fourth, in 400 ms.
        const std::vector<Layer>& layers = section->gallery.items[3].charts.at(0).layers;
        const auto replayed = std::ranges::find(layers, "Replayed", &Layer::name);
        QVERIFY(replayed->x.back() > 0.33 && replayed->x.back() <= 0.4);
        QCOMPARE(std::ranges::find(layers, "SLO", &Layer::name)->x.front(), 0.45);
        QCOMPARE(filesOf(report), QStringList());
    }

    void ioMaxIsExportedOnlyOnRequestAndWithItsBackTest()
    {
        const Scratch scratch;
        const QString tier = writeSmallTier(scratch);
        QCOMPARE(filesOf(reportOn("place", tier, {}, Depth::Full)), QStringList({"limits.csv", "limits-tc.sh"}));
        const Report report = reportOn("place", tier, {"placement.io_max=true"}, Depth::Full);
        QCOMPARE(filesOf(report).back(), "limits-io-max.sh");
        QVERIFY(report.attachments.back().content.contains("holding requests back made 0% of them late"));
        QCOMPARE(report.json["back_test"]["held_back"]["requests"], 20);
    }

    void theRecordedTierTakesTwoServersByReplay()
    {
        NEED_RECORDED_DATA();
        const Report report = onRecordedTier("place", {"placement.assurance=replayed"});
        QCOMPARE(report.json["servers"], 2);
        const QJsonValue test = report.json["back_test"];
        QCOMPARE(test["servers"], 2);
        QCOMPARE(test["workloads"], 62);
        QCOMPARE_GE(test["meeting_share"].toDouble(), 0.97);
    }

    void theRecordedTiersDefaultGuaranteeHoldsInItsSecondHalf()
    {
        NEED_RECORDED_DATA();
        const QJsonValue test =
            onRecordedTier("place", {"placement.margin=null", "placement.io_max=true"}).json.value("back_test");
        QCOMPARE(test["workloads"], 62);
        QCOMPARE_GT(test["over_limits_share"].toDouble(), 0);
        QCOMPARE_LE(test["late_share"].toDouble(), 0.001);
        QCOMPARE_GT(test["held_back"]["late_share"].toDouble(), 0.001);
    }

    void theRecordedEventsNeedElevenServers()
    {
        NEED_RECORDED_DATA();
        const Report report = onRecordedTier("events", {"placement.events=events-62.csv"});
        QCOMPARE(report.json["events"].toArray().size(), 310);
        QCOMPARE(report.json["peak_servers"], 11);
        QCOMPARE(report.json["unplaced"].toArray().size(), 0);
    }
};

QTEST_GUILESS_MAIN(ReplayStudyTest)
#include "replay_study_test.moc"
