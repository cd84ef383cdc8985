#include "core/base/files.h"
#include "tests/support/small_tier.h"
#include "tests/window/driver.h"
#include "views/charts/chart_view.h"

#include <QTreeView>

using namespace headroom;
using namespace headroom::test;

namespace {

// Each workload reads 1,000 bytes a second for 100 s. At 80.5 s, db writes a million.
QByteArray requestsOf(const QByteArrayList& workloads)
{
    QByteArray csv = "time_s,workload,op,size\n";
    for (int second = 0; second < 100; ++second) {
        for (const QByteArray& workload : workloads)
            csv += QByteArray::number(second) + ',' + workload + ",read,1000\n";
        if (second == 80)
            csv += "80.5,db,write,1000000\n";
    }
    return csv;
}

void importFiles(Driver& driver, const QStringList& paths)
{
    driver.open(paths);
    driver.click("Import");
    driver.click("Done");
    driver.goTo("Traces");
}

QString importRequests(Driver& driver)
{
    QString path = driver.scratch().write("io.csv", requestsOf({"db", "web"}));
    importFiles(driver, {path});
    return path;
}

const Chart& chartNamed(Driver& driver, const QString& name)
{
    return driver.find<ChartView>(name).chart();
}

double highest(const Chart& chart, std::size_t layer = 0)
{
    const QList<double>& values = chart.layers.at(layer).y;
    return std::accumulate(values.begin(), values.end(), 0.0, [](double a, double b) { return std::fmax(a, b); });
}

// Between two shares of the chart's width.
void brush(Driver& driver, double from, double to)
{
    auto& view = driver.find<ChartView>("traceTimeline");
    const auto at = [&](double share) { return QPoint(qRound(share * view.width()), view.height() / 2); };
    QTest::mousePress(&view, Qt::LeftButton, {}, at(from));
    QTest::mouseRelease(&view, Qt::LeftButton, {}, at(to));
    driver.settle();
}

void clickMember(Driver& driver, int row, Qt::KeyboardModifiers modifiers = {})
{
    auto& tree = driver.find<QTreeView>("traceTree");
    const QModelIndex index = tree.model()->index(row, 0, tree.model()->index(0, 0));
    QTest::mouseClick(tree.viewport(), Qt::LeftButton, modifiers, tree.visualRect(index).center());
    driver.settle();
}

QJsonArray workloadsOf(Driver& driver)
{
    return driver.document().scenario().json["workloads"].toArray();
}

const std::vector<StoredTrace>& tracesOf(Driver& driver)
{
    return driver.document().project().traces;
}

} // namespace

class TracesTest : public QObject {
    Q_OBJECT

private slots:
    void importIsOneStepOfUndo()
    {
        Driver driver;
        driver.open({driver.scratch().write("io.csv", requestsOf({"db", "web"}) + "soon,db,read,1\n")});
        QCOMPARE(driver.find<QComboBox>("Role of size").currentText(), "size");
        QVERIFY(tracesOf(driver).empty());
        driver.find<QLineEdit>("SLO in ms").setText("-5");
        driver.click("Import");
        QVERIFY(driver.find<QLabel>("importProblem").text().contains("SLO"));
        driver.find<QLineEdit>("SLO in ms").setText("75");
        driver.click("Import");

        QCOMPARE(driver.figure("rejected"), "1");
        driver.clickTab("Rejected");
        QCOMPARE(driver.cell("rejected", 0, "Line"), "203");
        driver.click("Done");
        QCOMPARE(workloadsOf(driver).at(1),
                 QJsonObject({{"name", "web"}, {"trace", "io"}, {"member", "web"}, {"slo_ms", 75}}));
        driver.trigger("Undo");
        QVERIFY(tracesOf(driver).empty());
        QVERIFY(workloadsOf(driver).isEmpty());
    }

    void previewFollowsTheRecipe()
    {
        Driver driver;
        driver.open({driver.scratch().write("io.csv", "time,size,wire\n0,1,100\n500,1,200\n2000,1,300\n")});
        QVERIFY(driver.find<QLabel>("importProblem").text().contains("unit"));
        driver.pick("time_unit", "ms");
        driver.pick("Role of wire", "size");
        QCOMPARE(driver.find<QComboBox>("Role of size").currentText(), "Not used");
        driver.click("Import");
        QCOMPARE(driver.figure("span"), "2 s");
        QCOMPARE(driver.figure("traffic"), "600 B");
        driver.click("Done");

        driver.goTo("Traces");
        driver.chooseFromMenu("Trace", "Edit Recipe");
        QCOMPARE(driver.find<QComboBox>("time_unit").currentText(), "ms");
        driver.pick("time_unit", "us");
        driver.click("Import");
        QCOMPARE(tracesOf(driver).size(), 1);
        QCOMPARE(tracesOf(driver)[0].info.last, 2'000'000);
    }

    void failureAndCancelChangeNothing()
    {
        Driver driver;
        const QByteArray good = requestsOf({"db"});
        driver.open({driver.scratch().write("good.csv", good),
                     driver.scratch().write("bad.csv", good + QByteArray("101,db,read,much\n").repeated(20))});
        driver.click("Import");
        QVERIFY(driver.find<QLabel>("importProblem").text().contains("bad.csv"));

        driver.click("skip_bad");
        driver.find<QPushButton>("Import").click();
        driver.click("Cancel");
        QVERIFY(driver.find<QPushButton>("Import").isEnabled());
        driver.click("Cancel");
        QVERIFY(!QApplication::activeModalWidget());
        QCOMPARE(driver.document().undoStack().count(), 0);
    }

    void mixedFilesGoWhereTheyBelong()
    {
        Driver driver;
        const Scratch& scratch = driver.scratch();
        importFiles(
            driver,
            QStringList{scratch.write("cpu.csv", "time_s,web\n0,10\n60,30\n120,20\n180,10\n3600,10\n3660,10\n"),
                        scratch.write("nodes.csv", "time_s,node,cpu_idle_pct,run_queue\n0,n1,90,1\n10,n1,40,7\n"),
                        scratch.write("log.swf", "; Version: 2.2\n1 0 0 100 4 -1 -1 4 -1 -1 1 1 1 1 1 1 -1 -1\n"
                                                 "2 50 0 100 2 -1 -1 2 -1 -1 1 1 1 1 1 1 -1 -1\n")} +
                writeSmallTraces(scratch));
        const QJsonObject json = driver.document().scenario().json;
        QCOMPARE(tracesOf(driver).size(), 4);
        QCOMPARE(workloadsOf(driver).size(), 4);
        QCOMPARE(json["demand"][0]["trace"], "cpu");
        QCOMPARE(json["health"], QJsonObject({{"nodes", "nodes"}}));
        QCOMPARE(json["auction"]["jobs"], "log");

        const auto next = [&] {
            QTest::keyClick(&driver.find<QTreeView>("traceTree"), Qt::Key_Down);
            driver.settle();
        };
        QCOMPARE(highest(chartNamed(driver, "traceTimeline")), 30);
        QVERIFY(std::ranges::any_of(chartNamed(driver, "traceTimeline").layers[0].y,
                                    [](double y) { return std::isnan(y); }));
        next();
        driver.pick("Measure", "run_queue");
        QCOMPARE(highest(chartNamed(driver, "traceTimeline")), 7);
        next();
        QCOMPARE(highest(chartNamed(driver, "traceProfile")), 6);
    }

    void curveFollowsMarkAndChoices()
    {
        Driver driver;
        importRequests(driver);
        clickMember(driver, 0);
        QVERIFY(highest(chartNamed(driver, "traceProfile")) >= 1e6);
        brush(driver, 0.2, 0.5);
        QCOMPARE(highest(chartNamed(driver, "traceProfile")), 1000);
        driver.click("Zoom to Mark");
        QVERIFY(chartNamed(driver, "traceTimeline").layers[0].x.back() < 60);
        driver.click("Reset zoom");
        brush(driver, 0.5, 0.5);

        driver.pick("Reads and writes", "Reads and writes apart");
        QCOMPARE(highest(chartNamed(driver, "traceProfile"), 0), 1000);
        QCOMPARE(highest(chartNamed(driver, "traceProfile"), 1), 1e6);
        clickMember(driver, 1, Qt::ControlModifier);
        QCOMPARE(chartNamed(driver, "traceTimeline").layers.at(2).name, "web, reads");

        driver.document().editScenario("Add a class", [](QJsonObject& json) {
            const QJsonObject stage{{"name", "disk"}, {"bytes_per_s", 2e6}};
            json["server_classes"] = QJsonArray{QJsonObject{{"name", "ssd"}, {"stages", QJsonArray{stage}}}};
        });
        driver.pick("Work", "Work at disk (ssd)");
        QCOMPARE(highest(chartNamed(driver, "traceProfile"), 1), 0.5);
    }

    void filterFindsMembers()
    {
        Driver driver;
        importRequests(driver);
        driver.type("traceFilter", "WE");
        clickMember(driver, 0);
        QCOMPARE(chartNamed(driver, "traceTimeline").layers.size(), 1);
        QCOMPARE(chartNamed(driver, "traceTimeline").layers[0].name, "web");
    }

    void incidentIsExcludedAndRestored()
    {
        Driver driver;
        importRequests(driver);
        brush(driver, 0.7, 0.95);
        driver.click("Exclude Mark…");
        driver.type({}, "<b>failover</b>");
        QCOMPARE(tracesOf(driver)[0].recipe.exclude.at(0).note, "<b>failover</b>");
        QVERIFY(highest(chartNamed(driver, "traceProfile")) < 1e5);

        driver.clickTab("Excluded (1)");
        driver.click("Restore");
        driver.clickTab("Charts");
        QVERIFY(highest(chartNamed(driver, "traceProfile")) >= 1e6);
        driver.trigger("Undo");
        QVERIFY(highest(chartNamed(driver, "traceProfile")) < 1e5);
    }

    void sourcesAreRefreshedAndReplaced()
    {
        Driver driver;
        const QString path = importRequests(driver);
        writeFile(path, requestsOf({"db", "web"}) + "200,db,read,1\n");
        driver.chooseFromMenu("Trace", "Refresh");
        driver.click("Done");
        QCOMPARE(tracesOf(driver)[0].info.rows, 202);

        QFile::remove(path);
        driver.chooseFromMenu("Trace", "Refresh");
        QVERIFY(driver.find<QLabel>("importProblem").text().contains("io.csv"));
        driver.click("Cancel");
        QCOMPARE(tracesOf(driver)[0].info.rows, 202);

        driver.answerFileDialog(driver.scratch().write("next month.csv", requestsOf({"db", "mail"})));
        driver.chooseFromMenu("Trace", "Replace");
        driver.click("Import");
        QVERIFY(driver.visibleText().contains("No longer in the trace: web"));
        driver.click("Done");
        QCOMPARE(tracesOf(driver).size(), 1);
        QCOMPARE(tracesOf(driver)[0].name, "io");
        QCOMPARE(workloadsOf(driver).last()["member"], "mail");
    }

    void scenariosFollowRenamingAndRemoval()
    {
        Driver driver;
        driver.open({driver.scratch().write("io.csv", requestsOf({"db", "web"}))});
        driver.click("useInScenario");
        driver.click("Import");
        driver.click("Done");
        QVERIFY(workloadsOf(driver).isEmpty());
        driver.goTo("Traces");
        driver.click("Add as Workloads");
        QCOMPARE(workloadsOf(driver).size(), 2);

        driver.goTo("Traces");
        driver.chooseFromMenu("Trace", "Rename");
        driver.type({}, "march");
        QCOMPARE(workloadsOf(driver).first()["trace"], "march");
        driver.chooseFromMenu("Trace", "Remove");
        driver.click("Remove");
        QVERIFY(workloadsOf(driver).isEmpty());
        QVERIFY(driver.visibleText().contains("No traces yet"));
        driver.trigger("Undo");
        QCOMPARE(chartNamed(driver, "traceProfile").layers.size(), 2);
    }
};

QTEST_MAIN(TracesTest)
#include "traces_test.moc"
