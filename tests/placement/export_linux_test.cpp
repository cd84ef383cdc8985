// The exported settings. Scripts are run in a scratch folder, where `tc` is a stand-in that prints its arguments and
// `ip` one that gives an MTU.

#include "core/base/files.h"
#include "core/curve/curve_cache.h"
#include "core/placement/export/enforcement.h"
#include "core/report/writers.h"
#include "tests/placement/private_network.h"
#include "tests/placement/replay_problems.h"
#include "tests/support/files.h"

#include <QDir>
#include <QProcess>
#include <QTest>

using namespace headroom;
using namespace headroom::placement;
using namespace headroom::test;

namespace {

// Two workloads on server 4, with limits that are easy to convert. Each has three reads and a write of 10,000 bytes. At
// the link a request counts 11,000 bytes and takes 11 ms; at the disk a read takes 5 ms and a write 10 ms.
struct Exported {
    Problem problem = unitProblem(Assurance::Guaranteed);
    Plan plan{.servers = {{.number = 4,
                           .tenants = {{0, 0, {{0.11, 0.022}, {0.25, 0.05}}}, {1, 0, {{0.5, 0.1}, {0.125, 0.025}}}}}}};

    Exported()
    {
        problem.classes[0].placement.stages = {{.name = "link", .bytesPerS = 1e6, .overheadBytes = 1000},
                                               {.name = "disk", .profile = {{4096, 2e6, 1e6}}}};
        Requests requests = readsAt({0, 10, 20, 30}, 10000);
        requests.op[3] = Op::Write;
        addWorkload(problem, requests, 2);
        addWorkload(problem, requests, 0.5);
    }

    std::vector<StageLimit> rules() const
    {
        CurveCache curves;
        return stageLimitsOf(problem, plan, curves);
    }
    QByteArray tc() const { return tcScript(problem, rules())->content; }
    QByteArray ioMax() const { return ioMaxScript(problem, rules(), "Beware.").content; }
};

class Shell {
public:
    // What the script prints, or its exit status if that is not 0.
    QString run(const QByteArray& script, const QStringList& arguments) const
    {
        const QByteArray standIn = "tc() { echo \"$*\"; }\nip() { echo '2: eth9: <UP> mtu 1500 qdisc noqueue'; }\n";
        QProcess shell;
        shell.setWorkingDirectory(m_scratch.path());
        shell.start("sh", QStringList(m_scratch.write("script.sh", standIn + script)) + arguments);
        shell.waitForFinished();
        return shell.exitCode() == 0 ? QString(shell.readAllStandardOutput()) : QString::number(shell.exitCode());
    }
    QString path(const QString& name = {}) const { return m_scratch.path(name); }

private:
    Scratch m_scratch;
};

} // namespace

class ExportTest : public QObject {
    Q_OBJECT

private slots:
    void theTableGivesPayloadBytesAndIops()
    {
        const Exported exported;
        const Table table = limitsTable(exported.problem, exported.rules());
        QCOMPARE(table.rows.size(), 4U);
        const auto check = [&](std::size_t row, const QString& stage, const std::vector<double>& numbers) {
            QCOMPARE(std::get<double>(table.rows[row][2]), 2);
            QCOMPARE(std::get<QString>(table.rows[row][3]), stage);
            for (std::size_t column = 0; column < numbers.size(); ++column)
                QCOMPARE(std::get<double>(table.rows[row][4 + column]), numbers[column]);
        };
        check(0, "link", {100000, 20000, 10, 2, 0.11, 0.022});
        check(2, "disk", {400000, 80000, 40, 8, 0.25, 0.05});
    }

    void tcGetsAClassAQueueAndAFilterForEachWorkload()
    {
        const QString rest = " cburst 2100b quantum 1600";
        const QString filter = "filter add dev eth9 parent 1: protocol all prio 1 bpf bytecode "
                               "4,32 0 0 4294963220,21 0 1 %1,6 0 0 4294967295,6 0 0 0 classid 1:%2";
        const QStringList expected{
            "qdisc del dev eth9 root",
            "qdisc add dev eth9 root handle 2: tbf rate 1000000bps burst 2100b limit 2100b",
            "qdisc add dev eth9 parent 2:1 handle 1: htb default 2",
            "class add dev eth9 parent 1: classid 1:1 htb rate 1000000bps burst 100000b" + rest,
            "class add dev eth9 parent 1:1 classid 1:2 htb prio 7 rate 1000bps burst 1600b ceil 1000000bps" + rest,
            "class add dev eth9 parent 1:1 classid 1:3 htb prio 1 rate 110000bps burst 22000b ceil 1000000bps" + rest,
            "qdisc add dev eth9 parent 1:3 bfifo limit 2000000b",
            filter.arg(1).arg(3),
            "class add dev eth9 parent 1:1 classid 1:4 htb prio 0 rate 500000bps burst 100000b ceil 1000000bps" + rest,
            "qdisc add dev eth9 parent 1:4 bfifo limit 1048576b",
            filter.arg(2).arg(4)};
        QCOMPARE(Shell().run(Exported().tc(), {"4", "1", "eth9"}).trimmed().split('\n'), expected);
    }

    // Three bulk workloads burst within their limits, on a device that is far faster than the stage.
    void tcKeepsAnUrgentWorkloadAheadOfRealPackets()
    {
        constexpr double linkBytesPerS = 1.25e6;
        constexpr int bulkPackets = 60; // of each
        Problem problem = unitProblem(Assurance::Guaranteed);
        problem.classes[0].placement.stages = {{.name = "link", .bytesPerS = linkBytesPerS}};
        Plan plan{.servers = {{.number = 1}}};
        std::vector<int> marks;
        for (std::size_t tenant = 0; tenant < 4; ++tenant) {
            addWorkload(problem, readsAt({0, 1}, 1400), tenant == 0 ? 0.004 : 2);
            plan.servers[0].tenants.push_back({tenant, 0, {{0.2, tenant == 0 ? 0.0025 : 0.1}}});
            marks.insert(marks.end(), tenant == 0 ? 0 : bulkPackets, static_cast<int>(tenant) + 1);
        }
        marks.push_back(1);
        CurveCache curves;
        const auto sent = sendThrough(tcScript(problem, stageLimitsOf(problem, plan, curves))->content, marks);
        if (!sent)
            QSKIP(qPrintable(sent.error()));
        QCOMPARE(sent->size(), marks.size());

        // Counts of packets, which a busy machine does not upset as it would a latency.
        const Packet& urgent = sent->back();
        const auto wentAhead = [&](const Packet& bulk) {
            return bulk.arrivedS > urgent.sentS && bulk.arrivedS < urgent.arrivedS;
        };
        QVERIFY(std::ranges::count_if(*sent, wentAhead) <= 2);
        std::vector<Packet> arrivals = *sent;
        std::ranges::sort(arrivals, {}, &Packet::arrivedS);
        const double packetS = wireBytes / linkBytesPerS;
        double stageFreeS = 0;
        for (const Packet& packet : arrivals) {
            stageFreeS = std::max(stageFreeS, packet.arrivedS) + packetS;
            QVERIFY2(stageFreeS - packet.arrivedS < 5 * packetS,
                     "Packets queue at the stage, which has no priorities.");
        }
    }

    void tcKeepsToTheRangesOfHtb()
    {
        Exported exported;
        for (std::size_t tenant = 2; tenant < 12; ++tenant) {
            addWorkload(exported.problem, readsAt({0}, 1), 1e6 * double(tenant));
            exported.plan.servers[0].tenants.push_back({tenant, 0, {{0, 5000}, {0, 0}}});
        }
        const QString commands = Shell().run(exported.tc(), {"4", "1", "eth9"});
        QVERIFY(commands.contains("classid 1:e htb prio 7 rate 27bps burst 1600b"));
        QVERIFY(commands.contains("parent 1:e bfifo limit 4294967295b"));
    }

    void aWrongCallChangesNothing()
    {
        const Shell shell;
        QCOMPARE(shell.run(Exported().tc(), {"4", "1"}), "2");
        QCOMPARE(shell.run(Exported().tc(), {"4", "2", "eth9"}), "1");
        QCOMPARE(shell.run(Exported().ioMax(), {"4", "1", "8:16", shell.path()}), "1");
        QVERIFY(!QFileInfo::exists(shell.path("cgroup.subtree_control")));
    }

    void disksAloneHaveNoTcScript()
    {
        Exported exported;
        exported.problem.classes[0].placement.stages[0] = {.name = "hdd", .bytesPerS = 1e6, .iops = 100};
        QVERIFY(!tcScript(exported.problem, exported.rules()));
    }

    void ioMaxSplitsEachLimitAtTheRecordedMix()
    {
        const Shell shell;
        QCOMPARE(shell.run(Exported().ioMax(), {"4", "2", "8:16", shell.path()}), "");
        QCOMPARE(readFile(shell.path("cgroup.subtree_control")), "+io\n");
        QCOMPARE(readFile(shell.path("workload-1/io.max")), "8:16 rbps=300000 wbps=100000 riops=30 wiops=10\n");
        QVERIFY(Exported().ioMax().contains("\n# Beware.\n"));
    }

    void ioMaxNeverCapsAtNothing()
    {
        Exported exported;
        exported.plan.servers[0].tenants[0].limits[1].rate = 0;
        QVERIFY(exported.ioMax().contains("cap 1 rbps=4096 wbps=4096 riops=2 wiops=2"));
    }

    void namesStayText()
    {
        const QString plainCommands = Shell().run(Exported().tc(), {"4", "1", "eth9"});
        const QStringList names{"a\ntouch ran", "$(touch ran) `touch ran`; touch ran", "b\r\ntouch ran \\",
                                "\"'%1 %2 ;; esac", QChar(0xd800) + QString("\ntouch ran")};
        for (const QString& name : names) {
            Exported exported;
            exported.problem.tenants[0].spec.name = name;
            for (Stage& stage : exported.problem.classes[0].placement.stages)
                stage.name = name;
            const Shell shell;
            QCOMPARE(shell.run(exported.tc(), {"4", "1", "eth9"}), plainCommands);
            QCOMPARE(shell.run(exported.ioMax(), {"4", "2", "8:16", shell.path()}), "");
            QCOMPARE(QDir(shell.path()).entryList(QDir::AllEntries | QDir::NoDotAndDotDot),
                     QStringList({"cgroup.subtree_control", "script.sh", "workload-1", "workload-2"}));
        }
    }

    void namesAreNoFormulas()
    {
        Exported exported;
        exported.problem.tenants[0].spec.name = "=SUM(1,2)";
        exported.problem.classes[0].placement.stages[0].name = "@link";
        QVERIFY(toCsv(limitsTable(exported.problem, exported.rules())).contains("\n\"'=SUM(1,2)\",4,2,'@link,"));
    }
};

QTEST_GUILESS_MAIN(ExportTest)
#include "export_linux_test.moc"
