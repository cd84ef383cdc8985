// Lists of VMs and hosts as people type them.

#include "tests/trace/inventories.h"

#include <QStringEncoder>
#include <QTest>

using namespace headroom;
using namespace headroom::test;

class InventoryListsTest : public QObject {
    Q_OBJECT

private slots:
    void typedListsReadAlike_data()
    {
        QTest::addColumn<QByteArray>("content");
        const auto row = [](const char* name, const QByteArray& content) { QTest::newRow(name) << content; };
        row("plain", "name,vcpu,memory_mb\nweb,2,1536\ndb,8,65536\n");
        row("GB in the header", "VM Name,vCPUs,RAM (GB)\nweb,2,1.5\ndb,8,64\n");
        row("bits by a slip", "Server;Cores;Memory [Gb]\nweb;2;1,5\ndb;8;64\n");
        row("units in cells", "Name,CPU,Memory\nweb,2 vCPU,1536 MB\ndb,8,64G\n");
        row("Get-VM",
            "#TYPE Selected.VM\n\"Name\",\"NumCpu\",\"MemoryGB\"\n\"web\",\"2\",\"1.5\"\n\"db\",\"8\",\"64\"\n");
        row("bare GB", "name,vcpu,ram\nweb,2,1.5\ndb,8,64\n");
        row("bare MB", "name,vcpu,ram\nweb,2,1536\ndb,8,65536\n");
        row("points that group", "name;vcpu;memory (MB)\nweb;2;1.536\ndb;8;65.536\n");
        row("commas that group", "name;vcpu;memory (MB)\nweb;2;1,536\ndb;8;65,536\n");
        row("French", "Nom;vCPU;Mémoire (Go)\nweb;2;1,5\ndb;8;64\n");
        row("title and total", "Our VMs\n\nname,vcpu,ram gb\nweb,2,1.5\ndb,8,64\nGrand total,10,65.5\n");
        row("sum without a label", "name,vcpu,ram gb\nweb,2,1.5\ndb,8,64\n,10,65.5\n");
        row("note", "name,vcpu,ram gb\nweb,2,1.5\ndb,8,64\n,,\nDraft,,\n");
        row("repeated header", "name,vcpu,ram gb\nweb,2,1.5\nname,vcpu,ram gb\ndb,8,64\n");
        row("row of units", "name,vcpu,memory\n,,GB\nweb,2,1.5\ndb,8,64\n");
        row("dates and addresses", "name,ip,built,vcpu,ram gb\nweb,10.100.100.100,2024-01-05,2,1.500\n"
                                   "db,10.100.100.101,2023-05-01,8,64\n");
        row("JSON",
            R"([{"name": "web", "vcpu": 2, "memory_mb": 1536}, {"name": "db", "vcpu": 8, "memory_mb": 65536}])");
        row("workbook", workbook({{"Cover", "Plan"}, {"VMs", "name,vcpu,ram gb\nweb,2,1.5\ndb,8,64"}}));
    }

    void typedListsReadAlike()
    {
        QFETCH(QByteArray, content);
        QCOMPARE(sizesOf(importList(content).inventory), "web 2 1536; db 8 65536");
    }

    // What editors, spreadsheets and mail do to a file.
    void untidyCopiesReadAlike()
    {
        const auto eachLine = [](const QByteArray& text, const auto& change) {
            QByteArray changed;
            for (const QByteArray& line : text.trimmed().split('\n'))
                changed += change(line.split(',')) + '\n';
            return changed;
        };
        using Cells = QByteArrayList;
        const std::vector<std::function<QByteArray(QByteArray)>> changes{
            [](QByteArray text) { return "\xef\xbb\xbf" + text.replace("\n", "\r\n"); },
            [](QByteArray text) { return "sep=;\n" + text.replace(',', ';'); },
            [](QByteArray text) { return text.replace("\n", "\n\n").trimmed(); },
            [](QByteArray text) -> QByteArray {
                return QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(text.replace(',', '\t'));
            },
            [](const QByteArray& text) { return "Exported for the refresh\n\n" + text + ",,,\n,,,\n"; },
            [](const QByteArray& text) {
                return text.first(text.indexOf('\n')).toUpper() + text.sliced(text.indexOf('\n'));
            },
            [&](const QByteArray& text) {
                return eachLine(text, [](const Cells& of) { return '"' + of.join("\",\"") + '"'; });
            },
            [&](const QByteArray& text) {
                return eachLine(text, [](const Cells& of) { return of.join(" , ") + ",,"; });
            },
            [&](const QByteArray& text) {
                return eachLine(text, [](const Cells& of) { return Cells(of.rbegin(), of.rend()).join(','); });
            }};
        const QByteArray typed = "Name,vCPUs,Memory (GB),Host,GPU\nweb,2,4,esx1,0\ndb,,64,esx2,1\n";
        for (const QByteArray& vms : {vInfo, typed}) {
            const Inventory tidy = importFiles({{"vms.csv", vms}, {"hosts.csv", vHost}}).inventory;
            for (std::size_t i = 0; i < changes.size(); ++i) {
                const Inventory read =
                    importFiles({{"vms.csv", changes[i](vms)}, {"hosts.csv", changes[i](vHost)}}).inventory;
                QVERIFY2(read.vms == tidy.vms && read.hosts == tidy.hosts && read.rules == tidy.rules,
                         qPrintable(QString::number(i)));
            }
        }
    }

    void seriesOfVmsGiveTheirNames()
    {
        const QByteArray day = QByteArray("10\n20\n").repeated(144);
        const ReadOptions asVms{.kind = TraceKind::Inventory};
        QCOMPARE(sizesOf(importFiles({{"a", day}, {"b", day}}, asVms).inventory), "a ? ?; b ? ?");
        QVERIFY(errorOf([&] { importList("time,load\n2027-01-01,1\n2027-01-02,3\n", asVms); }).contains("as series"));
    }

    void namesVmsWithoutSizes()
    {
        const Imported read = importList("name,vcpu,ram gb,state\na,tbd,tbd,on\nb,2,,on\nc,0,0,On\nd,,,off\ne,1,2,\n");
        QCOMPARE(sizesOf(read.inventory), "a ? ?; b 2 ?; c ? ?; (d ? ?); e 1 2048");
        QCOMPARE(unsizedVms(read.inventory), QStringList({"a", "b", "c"}));
        QVERIFY2(read.notices.contains("3 running VMs lack a size") && read.notices.contains("\"tbd\" in line 2"),
                 qPrintable(read.notices));
    }

    void keepsVmsThatLookLikeTotals()
    {
        QCOMPARE(sizesOf(importList("name,vcpu,ram gb\ntotal-db,1,1\nsumo,1,2\n,4,8\n").inventory),
                 "total-db 1 1024; sumo 1 2048; Line 4 4 8192");
    }

    void readsCountsResourcesAndGroups()
    {
        const Inventory read = importList("name,qty,vcpu,ram gb,disk 1 gb,disk 2 tb,GPU,keep apart\n"
                                          "web,2,2,4,40,,,yes\nml,1,8,64,100,1,2,\nnone,0,1,1,1,,,\n")
                                   .inventory;
        QCOMPARE(sizesOf(read), "web 1 2 4096; web 2 2 4096; ml 8 65536");
        QCOMPARE(read.vms[2].size.diskGb, 1124);
        QCOMPARE(read.resourceNames, QStringList("GPU"));
        QCOMPARE(read.vms[0].size.resources.at(0), 0);
        QCOMPARE(read.vms[2].size.resources.at(0), 2);
        QCOMPARE(rulesOf(read), "apart web 1 web 2");

        const Inventory bare = importList("item,r0,r1\na,1,2\nb,3,4\n", {.kind = TraceKind::Inventory}).inventory;
        QCOMPARE(bare.resourceNames, QStringList({"r0", "r1"}));
        QVERIFY(unsizedVms(bare).isEmpty());
    }

    void asksWhereItCannotTell()
    {
        const QByteArray unitless = "name,vcpu,memory\na,1,256\nb,1,512\n";
        QVERIFY(errorOf([&] { importList(unitless); }).contains("--size-unit"));
        QCOMPARE(sizesOf(importList(unitless, {.sizeUnit = "GB"}).inventory), "a 1 262144; b 1 524288");
        QVERIFY(errorOf([] { importList("name;vcpu;ram gb\na;1;1.024\n"); }).contains("--decimal-mark"));
        const QByteArray broken = "name,vcpu,ram gb\na,1,2\nb,1,7,5\nc,1,2\n";
        QVERIFY(errorOf([&] { importList(broken); }).contains("line 3"));
        QCOMPARE(importList(broken, {.skipBad = true}).info.rejected, 1);
        const QByteArray odd = "what,brains,space GB\na,2,4\n";
        QCOMPARE(sizesOf(importList(odd, {.map = {{"vcpu", "brains"}, {"memory", "3"}}}).inventory), "a 2 4096");
    }

    void readsTypedHosts()
    {
        const QByteArray vms = "name,vcpu,ram gb,host\na,1,2,h\n";
        const QByteArray hosts = "Host,Cores,Clock (MHz),Memory (GB)\nh,16,2400,256\n";
        const VmHost host{.name = "h", .cores = 16, .ghz = 2.4, .memoryMb = 262144};
        QVERIFY(importFiles({{"hosts.csv", hosts}, {"vms.csv", vms}}).inventory.hosts == std::vector{host});
        QVERIFY(importList(workbook({{"VMs", vms}, {"Hosts", hosts}})).inventory.hosts == std::vector{host});
    }

    void findsHostsWithoutTheirDomains()
    {
        const Inventory read =
            importFiles({{"hosts.csv", "Host,Cores,RAM GB\nh0.lab,8,64\nh1,8,64\nh2.a,8,64\nh2.b,8,64\n"},
                         {"vms.csv", "name,vcpu,ram gb,host,cluster\na,1,2,H0,\nb,1,2,h1.lab,\n"
                                     "c,1,2,h2,\nd,1,2,h2,prod\ne,1,2,h0.other,\n"}})
                .inventory;
        QStringList places;
        for (const Vm& vm : read.vms)
            places << vm.host + '@' + vm.cluster;
        QCOMPARE(places.join(' '), "h0.lab@ h1@ h2@prod h2@prod h0.other@");
    }

    void aVmIsInTheClusterOfItsHost()
    {
        const Imported read =
            importFiles({{"hosts.csv", "Host,Cluster,Cores,RAM GB\nh,Prod,8,64\n"},
                         {"vms.csv", "name,vcpu,ram gb,host,cluster\na,1,2,,PROD\nb,1,2,h,prod \nc,1,2,h,Live\n"}});
        QCOMPARE(clusterTotals(read.inventory).size(), 1U);
        QVERIFY2(read.notices.contains("their hosts': c."), qPrintable(read.notices));
    }

    void saysWhichMarkItTookOfTwo()
    {
        const Imported read = importList("name;vcpu;ram gb;state\na;1;1,5;on\nb;1;1.500;Not running\n");
        QCOMPARE(sizesOf(read.inventory), "a 1 1536; (b 1 1536000)");
        QVERIFY2(read.notices.contains("The comma is taken"), qPrintable(read.notices));
    }

    void leavesSamplesAlone()
    {
        for (const char* time : {"time", "when"}) {
            const QByteArray samples = time + QByteArray(",vm,cpu,memory\n2027-01-01,a,1,2\n2027-01-02,a,3,4\n");
            QCOMPARE(errorOf([&] { importList(samples); }), "read as series");
        }
    }
};

QTEST_GUILESS_MAIN(InventoryListsTest)
#include "inventory_lists_test.moc"
