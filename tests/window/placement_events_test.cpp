// Arrivals and departures, and the exports, on the Placement page.

#include "core/base/files.h"
#include "tests/support/small_tier.h"
#include "tests/window/driver.h"

#include <QTest>

using namespace headroom;
using namespace headroom::test;

class PlacementEventsTest : public QObject {
    Q_OBJECT

private slots:
    void eventsAreLoadedFromAFileAndMendedInTheTable()
    {
        Driver user;
        user.open({writeSmallTier(user.scratch())});
        user.goTo("Placement");
        user.clickTab("Arrivals and departures");
        user.type("placement.margin", "1"); // so that two share a server
        user.click("placement.events");
        user.answerFileDialog(
            user.scratch().write("events.csv", "workload,event\nc,arrive\nd,arrive\nc,leave\nc,leave\n"));
        user.click("Load CSV…");
        user.click("Done");
        QVERIFY2(user.visibleText().contains("has already left"), qPrintable(user.visibleText()));

        user.click("placement.events");
        user.typeIntoCell("Arrivals and departures", 3, "Workload", "d");
        user.click("Done");
        QCOMPARE(user.figure("peak_servers"), "2");
        QCOMPARE(user.figure("servers"), "1");
        user.clickTab("Events");
        QCOMPARE(user.cell("events", 1, "Server"), "2");
    }

    void bothScriptsAreExported()
    {
        Driver user;
        user.open({writeSmallTier(user.scratch())});
        user.goTo("Placement");
        const QString path = user.scratch().path("limits.sh");
        user.answerFileDialog(path);
        user.chooseFromMenu("Export", "Linux tc");
        QCOMPARE(readFile(path).count("    limit mark="), 4);

        user.click("placement.io_max");
        user.answerFileDialog(path + '2');
        user.chooseFromMenu("Export", "cgroup");
        QCOMPARE(readFile(path + '2').count("    cap "), 4);
    }
};

QTEST_MAIN(PlacementEventsTest)
#include "placement_events_test.moc"
