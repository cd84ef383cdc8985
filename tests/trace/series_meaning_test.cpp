#include "core/base/random.h"
#include "core/trace/series_meaning.h"
#include "core/trace/series_selection.h"
#include "tests/trace/cases.h"

#include <QTest>

#include <map>
#include <ranges>

using namespace headroom;
using namespace headroom::test;

namespace {

// A wide table with these names, whose columns have nothing to do with one another.
QByteArray tableOf(const QByteArray& names)
{
    QByteArray text = "time_s;" + names + '\n';
    Random random(1);
    for (int row = 0; row < 8; ++row) {
        text += QByteArray::number(60 * row);
        for (qsizetype column = 0; column <= names.count(';'); ++column)
            text += ';' + QByteArray::number(100 + random.next() % 20);
        text += '\n';
    }
    return text;
}

// The names that are counted, or "problem: " and why none is.
QString outcomeOf(const SeriesSet& set, const SeriesFilter& filter = {})
{
    const SeriesSelection selection = selectSeries(set, filter, "t");
    if (selection.counted.size() + selection.leftOut.size() != set.series.size())
        return "a series is lost";
    return selection.problem.isEmpty() ? SeriesSet{selection.counted}.memberNames().join(';')
                                       : "problem: " + selection.problem.text();
}

SeriesSet setOf(const QByteArray& content)
{
    return importBytes(content).as<SeriesSet>();
}

using SampleMap = std::map<QString, std::map<Nanos, double>>;

SampleMap samplesOf(const SeriesSet& set)
{
    SampleMap all;
    for (const Series& series : set.series) {
        for (std::size_t i = 0; i < series.time.size(); ++i)
            all[series.name][series.time[i]] = series.value[i];
    }
    return all;
}

} // namespace

class SeriesMeaningTest : public QObject {
    Q_OBJECT

private slots:
    void bucketsQuantilesAndReplicasCountOnce()
    {
        const SeriesSet buckets = setOf(tableOf("r{h=a,le=+Inf};r{h=a,le=10};r{h=b,le=2};r{h=b,le=10}"));
        QCOMPARE(outcomeOf(buckets), "r{h=a,le=+Inf};r{h=b,le=10}");
        QCOMPARE(outcomeOf(buckets, {.where = {{"le", "10"}}}), "r{h=a,le=10};r{h=b,le=10}");
        QCOMPARE(outcomeOf(setOf(tableOf("r{quantile=0.5};r{quantile=0.99}"))), "r{quantile=0.99}");
        QCOMPARE(outcomeOf(setOf("time_s;r{prometheus_replica=a};r{prometheus_replica=b}\n0;1;1\n60;;2\n")),
                 "r{prometheus_replica=b}");
    }

    void whatCounts_data()
    {
        QTest::addColumn<QByteArray>("names");
        QTest::addColumn<QString>("outcome");
        QTest::addColumn<SeriesFilter>("filter");
        const auto add = [](const QByteArray& names, const QString& outcome, const SeriesFilter& filter = {}) {
            QTest::addRow("%s, %s%s%s", names.constData(), qPrintable(filter.member), qPrintable(filter.measure),
                          qPrintable(filter.where.values().join(' ')))
                << names << (outcome == "all" ? QString(names) : outcome) << filter;
        };
        for (const char* const members :
             {"web;api;batch", "user-service;net-gateway;db", "web;storage;users;orders", "web_cpu;api_cpu",
              "cpu0;cpu1", "db;peak-db;web;mail;dns", "cpu-node-1;mem-node-1;web-1", "p1;p2;p50;p95",
              "web (MHz);api (MHz)", "Total", "web_max;api_max"})
            add(members, "all");
        add("cpu_pct;mem_used;requests", "cpu_pct");
        add("cpu_pct;mem_used;requests", "mem_used", {.measure = "memory"});
        add("cpu_pct;mem_used;requests", "problem: has no measure", {.measure = "disk"});
        add("cpu_pct;mem_used;requests", "problem: unlike units", {.measure = "*"});
        add("web CPU;web Memory;api cpu;api Memory", "web CPU;api cpu");
        add("cpuUsage;cpuReady;cpu_limit;cpu_requests", "cpuUsage");
        add("cpu_mhz;cpu_pct", "problem: several measures");
        add("requests;errors", "problem: demand.measure");
        add("received;sent", "all", {.measure = "received|sent"});
        add("web [B/s];api [%]", "problem: B/s, %");
        add("free;used;cached;buffers", "used", {.measure = "used"});
        add("used;free;cached;buffers", "problem: several measures");
        add("user;system;iowait;idle", "user;system");
        add("min_cpu;max_cpu;avg_cpu;sample_count", "max_cpu");
        add("min_cpu;max_cpu;avg_cpu", "avg_cpu", {.member = "avg_cpu"});
        add("avg(cpu): a;max(cpu): a;avg(cpu): b;max(cpu): b", "max(cpu): a;max(cpu): b");
        add("load p50;load p99;load mean", "load p99");
        add("requests_sum;requests_max", "requests_sum");
        add("connections_sum;connections_max", "connections_max");
        add("web;api;Total", "web;api");
        add("a;b;Web subtotal;c;Grand Total", "a;b;c");
        add("max(cpu): a;perc95(cpu): a", "max(cpu): a");
        add("web;api;Capacity", "problem: several measures");
        add("requests;requests (1 week ago)", "problem: several measures");
        add("web;api;Total", "Total", {.member = "Total"});
        add("web;api;Total", "Total", {.where = {{"name", "tot*"}}});
        add("web;api;Total", "web", {.where = {{"name", "!api"}}});
        add("web;api;Total", "problem: has no label", {.where = {{"host", "web"}}});
        add("Total CPU (%);web CPU (%);mem_total", "web CPU (%)");
        add("c{pod=a};c{pod=a,container=x};c{pod=b}", "c{pod=a,container=x};c{pod=b}");
        add(R"(\\A\Process(Idle)\% Processor Time;\\A\Process(x)\% Processor Time;\\A\Process(_Total)\% Processor Time;)"
            R"(\\B\Process(_Total)\% Processor Time;\\A\Process(x)\Private Bytes)",
            R"(\\A\Process(x)\% Processor Time;\\B\Process(_Total)\% Processor Time)");
    }

    // A project of an earlier release has each column as a series with a name and a unit, and must come to the same.
    void whatCounts()
    {
        QFETCH(QByteArray, names);
        QFETCH(QString, outcome);
        QFETCH(SeriesFilter, filter);
        SeriesSet stored;
        for (const QByteArray& name : names.split(';')) {
            const Series alone = importBytes(tableOf(names), {.map = {{"value", name}}}).as<SeriesSet>().series.at(0);
            stored.series.push_back({name, alone.unit, alone.time, alone.value});
        }
        deriveMeaningFromNames(stored);
        for (const QString& found : {outcomeOf(setOf(tableOf(names)), filter), outcomeOf(stored, filter)}) {
            if (outcome.startsWith("problem: "))
                QVERIFY2(found.startsWith("problem: ") && found.contains(outcome.section(' ', 1)), qPrintable(found));
            else
                QCOMPARE(found, outcome);
        }
    }

    void keysBecomeLabelsAndMeasures()
    {
        const SeriesSet set = setOf("time_s,host,metric,stat,value\n0,a,cpu,max,9\n0,a,cpu,avg,2\n0,a,foo,max,5\n"
                                    "60,a,cpu,avg,3\n0,all,cpu,max,9\n");
        QCOMPARE(set.memberNames(), QStringList({"a cpu", "a foo", "all cpu"}));
        const Series& cpu = set.series[0];
        QCOMPARE(cpu.labels, Labels({{"host", "a"}}));
        QCOMPARE(cpu.measure, "cpu");
        QCOMPARE(cpu.value.toVector(), std::vector<double>({9, 3}));
        QCOMPARE(cpu.means().toVector(), std::vector<double>({2, 3}));
        QCOMPARE(set.series[2].total, TotalMark::Name);
        QCOMPARE(outcomeOf(set), "a cpu");
    }

    void anAliasOfGraphiteKeepsItsMeasure()
    {
        QByteArrayList series;
        for (const QByteArray name : {"cpu.usage", "mem.used"})
            for (const QByteArray host : {"a", "b"})
                series << "{'target': '" + host + "', 'tags': {'name': '" + name + "', 'host': '" + host +
                              "'}, 'datapoints': [[1, 1770022800], [2, 1770022860]]}";
        QCOMPARE(outcomeOf(setOf('[' + series.join(',').replace('\'', '"') + ']'), {.measure = "cpu.usage"}), "a;b");
    }

    void aSumIsATotalOnlyIfItIsOneThroughout()
    {
        const QByteArray rows = "time_s,a,b,c\n0,10,50,60\n60,30,20,50\n120,5,70,75.2\n";
        QCOMPARE(outcomeOf(setOf(rows)), "a;b");
        QCOMPARE(outcomeOf(setOf(rows + "180,10,10,30\n")), "a;b;c");
        QCOMPARE(outcomeOf(setOf("time_s,a,b,c\n0,1,2,3\n60,2,4,6\n120,5,10,15\n")), "a;b;c");
    }

    void subtotalsAreFoundByTheirValuesAndByNull()
    {
        QCOMPARE(outcomeOf(setOf("time_s,a,b,c,d,front,back\n0,10,50,7,90,60,97\n60,30,20,80,1,50,81\n"
                                 "120,5,70,33,40,75,73\n")),
                 "a;b;c;d");
        QCOMPARE(outcomeOf(setOf("time_s,app,host,value\n0,x,a,1\n0,x,b,2\n0,x,NULL,3\n0,NULL,NULL,3\n")), "x a;x b");
    }

    void aTotalCountsWhereItsPartsCannot()
    {
        QCOMPARE(outcomeOf(setOf("time_s,a,b,Total\n0,10,20,90\n")), "Total");
        const QByteArray cores = "time_s,host,core,value\n0,a,c0,10\n0,a,c1,30\n0,a,all,20\n";
        QCOMPARE(outcomeOf(setOf(cores)), "a c0;a c1");
        QVERIFY(selectSeries(setOf(cores), {}, "t").notices.join().contains("averages"));
        QCOMPARE(outcomeOf(setOf(cores + "0,b,all,50\n")), "a all;b all");
    }

    void aVmThatMovesStaysOneSeries()
    {
        QByteArray rows = "time_s,vm,host,cpu\n";
        for (int step = 0; step < 9; ++step) {
            const QByteArray time = QByteArray::number(60 * step);
            rows += time + ",web," + (step / 3 == 1 ? "h2" : "h1") + ",5\n" + time + ",db,h1,7\n" + time + ",db,h2,9\n";
        }
        const SeriesSet set = setOf(rows);
        QCOMPARE(set.memberNames(), QStringList({"web", "db h1", "db h2"}));
        QCOMPARE(set.series[0].time.evenStep(), toNanos(60));
    }

    void filesNameMeasuresAndMembers()
    {
        const Scratch scratch;
        const QStringList byMeasure{scratch.write("cpu.csv", tableOf("a;b")),
                                    scratch.write("memory.csv", tableOf("a;b"))};
        QCOMPARE(outcomeOf(importTrace(byMeasure).as<SeriesSet>()), "cpu/a;cpu/b");
        const QStringList byHost{scratch.write("a.csv", tableOf("cpu_avg;cpu_max;mem")),
                                 scratch.write("b.csv", tableOf("cpu_avg;cpu_max;mem"))};
        const SeriesSet set = importTrace(byHost).as<SeriesSet>();
        QCOMPARE(outcomeOf(set), "a/cpu_max;b/cpu_max");
        QCOMPARE(outcomeOf(set, {.measure = "mem", .where = {{"file", "b"}}}), "b/mem");
    }

    // A grid is read along its rows, and a table with an empty line cell by cell.
    void aWideTableIsReadAlikeInBothWays()
    {
        Random random(3);
        const QByteArrayList spellings{"", "7", "0.125", "12.5", "12345678", "1234.56789", "NaN", "1e3", " 4", "2.50"};
        QByteArray header = "time_s";
        QByteArrayList rows(50);
        for (int column = 0; column < 40; ++column) {
            header += ",vm-" + QByteArray::number(column);
            for (auto&& [step, row] : std::views::enumerate(rows))
                row += (column == 0 ? QByteArray::number(static_cast<int>(step)) : QByteArray()) + ',' +
                       spellings[static_cast<qsizetype>(random.below(spellings.size()))];
        }
        const auto read = [&](const QByteArray& end) {
            return described(importBytes(header + end + rows.join(end) + end));
        };
        QCOMPARE(read("\n"), read("\n\n"));
        QCOMPARE(read("\r\n"), read("\n\n"));
    }

    // Many chunks, with keys that the first rows do not show, numbers in all spellings, and cells that are missing.
    void theOrderOfRowsChangesNothing()
    {
        Random random(7);
        SampleMap expected;
        QByteArrayList rows;
        for (const QByteArray site : {"east", "west"}) {
            for (int shard = 1; shard <= 5; ++shard) {
                for (int step = 0; step < 4000; ++step) {
                    const QByteArray value = QByteArray::number(random.uniform() * 1000, 'f', random.next() % 7);
                    const bool isMissing = random.next() % 100 == 0;
                    const QDateTime time = QDateTime::fromSecsSinceEpoch(1770022800 + 300 * step, Qt::UTC);
                    rows << time.toString(Qt::ISODate).toUtf8() + ',' + site + ',' + QByteArray::number(shard) + ',' +
                                (isMissing ? QByteArray() : value);
                    if (!isMissing)
                        expected[site + ' ' + QString::number(shard)][time.toSecsSinceEpoch() * nanosPerSecond] =
                            value.toDouble();
                }
            }
        }
        const auto read = [&](const QByteArray& separator) {
            return samplesOf(setOf("time,site,shard,load\n" + rows.join(separator)));
        };
        QVERIFY(read("\n") == expected);
        std::ranges::sort(rows, std::greater());
        QVERIFY(read("\r\n") == expected);
        for (qsizetype row = 0; row < rows.size(); ++row)
            rows.swapItemsAt(row, static_cast<qsizetype>(random.next() % (row + 1)));
        QVERIFY(read("\n\n") == expected); // which is no grid
    }
};

QTEST_GUILESS_MAIN(SeriesMeaningTest)
#include "series_meaning_test.moc"
