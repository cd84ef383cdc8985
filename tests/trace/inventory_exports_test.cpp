// Made-up estates in the layout of each tool that exports one.

#include "core/base/random.h"
#include "tests/trace/inventories.h"

#include <QTest>

using namespace headroom;
using namespace headroom::test;

namespace {

const QByteArray vCpu = "VM,Powerstate,Template,CPUs,Sockets\ndc1,poweredOn,False,2,1\ndc2,poweredOn,False,2,1\n";

QByteArray node(const QByteArray& name, const QByteArray& labels = {}, const QByteArray& spec = {})
{
    return R"({"kind": "Node", "apiVersion": "v1", "metadata": {"name": ")" + name + R"(", "labels": {)" + labels +
           R"(}}, "spec": {)" + spec + R"(}, "status": {"capacity": {"cpu": "8", "memory": "33Gi"},
           "allocatable": {"cpu": "7500m", "memory": "32Gi", "pods": "110", "example.com/gpu": "2"}}})";
}

QByteArray container(const QByteArray& requests, const QByteArray& more = {})
{
    return '{' + more + R"("resources": {"requests": {)" + requests + "}}}";
}

QByteArray pod(const QByteArray& name, const QByteArray& spec, const QByteArray& metadata = {},
               const QByteArray& phase = "Running")
{
    return R"({"kind": "Pod", "apiVersion": "v1", "metadata": {)" + metadata + R"("name": ")" + name +
           R"(", "namespace": "x"}, "spec": {"nodeName": "n1")" + (spec.isEmpty() ? "" : ',' + spec) +
           R"(}, "status": {"phase": ")" + phase + "\"}}";
}

QByteArray kubernetesList(const QByteArrayList& items)
{
    return "{\n\"apiVersion\": \"v1\", \"items\": [" + items.join(",\n") + "], \"kind\": \"List\"}";
}

QByteArray shuns(const QByteArray& app)
{
    return R"("affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [{"topologyKey":
        "kubernetes.io/hostname", "labelSelector": {"matchLabels": {"app": ")" +
           app + "\"}}}]}}";
}

QByteArray labelled(const QByteArray& app)
{
    return R"("labels": {"app": ")" + app + "\"},";
}

} // namespace

class InventoryExportsTest : public QObject {
    Q_OBJECT

private slots:
    void readsRvtoolsInEveryForm()
    {
        const Imported book = importFiles({{"x.xlsx", workbook({{"vInfo", vInfo}, {"vCPU", vCpu}, {"vHost", vHost}})}});
        const Inventory& read = book.inventory;
        QCOMPARE(book.info.format, "rvtools");
        QCOMPARE(sizesOf(read), "dc1 2 4096; dc2 2 4096; (old 1 1024)");
        QCOMPARE(read.vms[0].size.diskGb, 50);
        QCOMPARE(rulesOf(read), "apart dc1 dc2");
        QVERIFY(read.hosts.at(0) == (VmHost{.name = "esx1",
                                            .cluster = "prod",
                                            .sockets = 2,
                                            .cores = 16,
                                            .processors = 32,
                                            .ghz = 2.6,
                                            .memoryMb = 262144,
                                            .cpuLoad = 0.25}));
        QVERIFY(!read.hosts.at(1).available && read.hosts[1].processors == 16);

        const auto german = [](QByteArray text) {
            return text.replace(',', ';')
                .replace("True", "WAHR")
                .replace("False", "FALSCH")
                .replace(" MB", " MiB")
                .replace("4096", "4.096")
                .replace("262144", "262.144")
                .replace("2600", "2.600");
        };
        const QByteArray byDatabaseNames = "vInfoVMName,vInfoPowerstate,vInfoTemplate,vInfoCPUs,vInfoMemory,"
                                           "vInfoProvisioned,vInfoClusterRule,vInfoClusterRuleName,vInfoDataCenter,"
                                           "vInfoCluster,vInfoHost,vInfoObjectID" +
                                           vInfo.sliced(vInfo.indexOf('\n'));
        const std::vector<NamedFiles> forms{
            {{"RVTools_tabdvPort.csv", ""},
             {"RVTools_tabvCPU.csv", vCpu},
             {"RVTools_tabvHost.csv", vHost},
             {"RVTools_tabvInfo.csv", vInfo}},
            {{"vCPU.csv", german(vCpu)}, {"vHost.csv", german(vHost)}, {"vInfo.csv", german(vInfo)}},
            {{"old.xlsx", workbook({{"tabvInfo", vInfo + ",,,5,10240\n"}, {"tabvHost", vHost}})}},
            {{"a.csv", byDatabaseNames}, {"b.csv", vHost}},
            {{"june.csv", vInfo}, {"july.csv", vInfo}, {"a.csv", vHost}, {"b.csv", vHost}}};
        for (const NamedFiles& form : forms)
            QVERIFY2(importFiles(form).info.hash == book.info.hash, qPrintable(form.front().first));
        QVERIFY(errorOf([] { importFiles({{"vHost.csv", vHost}}); }).contains("vInfo"));
    }

    void pairsSeveralRulesOfOneVm()
    {
        const Imported read = importList("VM,Powerstate,CPUs,Memory,Cluster rule(s),Cluster rule name(s)\n"
                                         "a,poweredOn,1,1024,\"Anti Affinity, Affinity\",\"x, y\"\n"
                                         "b,poweredOn,1,1024,Anti Affinity,x\nc,poweredOn,1,1024,Affinity,y\n"
                                         "d,poweredOn,1,1024,Other,z\n");
        QCOMPARE(rulesOf(read.inventory), "apart a b; together a c");
        QVERIFY(read.notices.contains("left out: d."));
    }

    void tellsNamesakesApartInAnyOrder()
    {
        QByteArrayList rows{"web,poweredOn,1,1024,east,prod,esx,vm-1", "web,poweredOn,2,1024,west,prod,esx,vm-1",
                            "web,poweredOn,3,1024,west,prod,esx,vm-2", "db,poweredOn,4,1024,west,prod,gone,vm-3"};
        const QByteArray hosts = "Host,Datacenter,Cluster,Speed,# CPU,# Cores,# Memory\n"
                                 "esx,east,prod,2000,1,8,65536\nesx,west,prod,2000,1,8,65536\n";
        Random random(1);
        for (int round = 0; round < 6; ++round) {
            std::swap(rows[round % 4], rows[static_cast<qsizetype>(random.below(4))]);
            const QByteArray vms = "VM,Powerstate,CPUs,Memory,Datacenter,Cluster,Host,VM ID\n" + rows.join('\n');
            Inventory read = importFiles({{"a.csv", vms}, {"b.csv", hosts}}).inventory;
            std::ranges::sort(read.vms, {}, [](const Vm& vm) { return vm.size.vcpu; });
            QCOMPARE(sizesOf(read), "web (east/prod) 1 1024; web (1) 2 1024; web (vm-2) 3 1024; db 4 1024");
            QCOMPARE(read.vms[1].host, "esx (west/prod)");
            QCOMPARE(read.vms[1].listedName, "web");
        }
    }

    void readsLiveOptics()
    {
        const QByteArray book = workbook(
            {{"Details", "Project,x"},
             {"ESX Hosts", "Host Name,Cluster,CPU Sockets,CPU Cores,CPU Threads,CPU Clock Speed (GHz),Memory (KiB)\n"
                           "h1,prod,2,24,48,2.4,268435456"},
             {"VMs", "VM Name,Power State,Template,Virtual CPU,Provisioned Memory (MiB),Used Memory (active) (MiB),"
                     "Virtual Disk Size (MiB),Virtual Disk Used (MiB),Host,Cluster\n"
                     "a,poweredOn,FALSE,4,8192,100,102400,51200,h1,\nt,poweredOff,TRUE,1,1024,0,1,1,h1,"},
             {"VM Performance", "VM Name,Virtual CPU,Peak IOPS\na,4,100"}});
        const Imported read = importList(book);
        QCOMPARE(read.info.format, "live-optics");
        QVERIFY(read.inventory.vms == (std::vector<Vm>{{"a", "a", true, "prod", "h1", {4, 8192, 100}, 50}}));
        const VmHost& host = read.inventory.hosts.at(0);
        QVERIFY(host.cores == 24 && host.processors == 48 && host.ghz == 2.4 && host.memoryMb == 262144);
    }

    void readsAzureMigrate()
    {
        const Imported read =
            importList("*Server name,IP addresses,*Cores,*Memory (In MB),*OS name,CPU utilization percentage,Storage "
                       "in use (In GB),"
                       "Disk 1 size (In GB),Disk 1 read throughput (MB per second),Disk 2 size (In GB)\n"
                       "a,10.0.0.1,4,8192,Debian,12,30,100,5,50\n");
        QCOMPARE(read.info.format, "azure-migrate");
        QVERIFY(read.inventory.vms == (std::vector<Vm>{{"a", "a", true, "", "", {4, 8192, 150}, 30}}));
    }

    void readsProxmox()
    {
        QByteArrayList items{R"({"type":"node","node":"pve1","status":"online","maxcpu":32,"maxmem":137438953472,
            "mem":34359738368,"cpu":0.125,"maxdisk":100})",
                             R"({"type":"node","node":"pve2","status":"offline"})"};
        items << QByteArrayList(130, R"({"type":"storage","node":"pve1","storage":"local","maxdisk":5})")
              << R"({"type":"qemu","vmid":100,"name":"a","node":"pve1","status":"running","template":0,"maxcpu":4,
                    "maxmem":8589934592,"maxdisk":34359738368})"
              << R"({"type":"lxc","vmid":101,"node":"pve2","status":"stopped","maxcpu":1,"maxmem":536870912})"
              << R"({"type":"qemu","vmid":900,"name":"t","node":"pve1","template":1,"maxcpu":1,"maxmem":536870912})";
        const QByteArray list = '[' + items.join(',') + ']';
        const Imported read = importList(list);
        QCOMPARE(sizesOf(read.inventory), "a 4 8192; (101 1 512)");
        QCOMPARE(read.inventory.vms[0].size.diskGb, 32);
        const VmHost& host = read.inventory.hosts.at(0);
        QVERIFY(host.cores == 16 && host.processors == 32 && host.memoryMb == 131072 && !host.diskGb);
        QVERIFY(host.cpuLoad == 0.125 && host.memoryLoad == 0.25 && !read.inventory.hosts.at(1).available);
        QCOMPARE(importList("{\"data\":" + QByteArray(list).replace('\n', ' ') + '}').info.hash, read.info.hash);
    }

    void countsPodsAsTheSchedulerDoes()
    {
        const QByteArray app = R"("containers": [)" + container(R"("cpu": "500m", "memory": "1Gi")") + ']';
        const QByteArray sidecar = container(R"("cpu": "1")", R"("restartPolicy": "Always",)");
        const QByteArray setUp = container(R"("cpu": "2", "memory": "128Mi")");
        const QByteArrayList pods{
            pod("before", app + R"(, "initContainers": [)" + setUp + ',' + sidecar + ']'),
            pod("after", app + R"(, "initContainers": [)" + sidecar + ',' + setUp + ']'),
            pod("own",
                app +
                    R"(, "resources": {"requests": {"cpu": "4"}}, "overhead": {"cpu": "250m", "memory": "1048576e0"})"),
            pod("limit", R"("containers": [{"resources": {"limits": {"cpu": 1, "example.com/gpu": "1"}}}])"),
            pod("done", app, {}, "Succeeded"),
            pod("agent", app, R"("ownerReferences": [{"kind": "DaemonSet", "name": "agent"}],)"),
            pod("etcd", app, R"("ownerReferences": [{"kind": "Node", "name": "n1"}],)")};
        const Imported whole = importList(kubernetesList(QByteArrayList{node("n1")} + pods));
        const Inventory& read = whole.inventory;
        QCOMPARE(sizesOf(read), "x/before 2 1024; x/after 3 1024; x/own 4.25 1025; x/limit 1 0");
        QCOMPARE(read.resourceNames, QStringList({"example.com/gpu", "pods"}));
        QVERIFY(read.cpuIsReserved && read.hosts.at(0).cores == 7.5 && read.hosts[0].memoryMb == 32768);
        QVERIFY(read.hosts[0].overhead == (VmSize{1, 2048, 0, {0, 2}}));
        QVERIFY(read.newHostOverhead == (VmSize{0.5, 1024, 0, {0, 1}}));
        QCOMPARE(totalsOf(read).vcpu, 11.25);
        const NamedFiles apart{{"pods.json", kubernetesList(pods)}, {"nodes.json", kubernetesList({node("n1")})}};
        QCOMPARE(importFiles(apart).info.hash, whole.info.hash);
        const QByteArray wrong = pod("a", R"("containers": [)" + container(R"("cpu": "lots")") + ']');
        QVERIFY(errorOf([&] { importList(kubernetesList({wrong})); }).contains("\"lots\""));
    }

    void turnsSchedulingIntoRules()
    {
        const QByteArray tolerant = R"("tolerations": [{"key": "control", "operator": "Exists"}])";
        const Inventory read =
            importList(
                kubernetesList(
                    {node("n1", R"("os": "linux", "disk": "ssd")"),
                     node("n2", R"("os": "linux")", R"("unschedulable": true,
                               "taints": [{"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}])"),
                     node("n3", R"("os": "linux")", R"("taints": [{"key": "control", "effect": "NoSchedule"}])"),
                     pod("any", tolerant + R"(, "nodeSelector": {"os": "linux"})"),
                     pod("ssd", tolerant + R"(, "nodeSelector": {"disk": "ssd"})"),
                     pod("slow", R"("affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution":
                               {"nodeSelectorTerms": [{"matchExpressions": [{"key": "disk", "operator": "NotIn", "values": ["ssd"]}]}]}}})"),
                     pod("db1", tolerant + ',' + shuns("db"), labelled("db")),
                     pod("db2", tolerant + ',' + shuns("db"), labelled("db")), pod("web1", tolerant, labelled("web")),
                     pod("web2", tolerant, labelled("web")), pod("batch", tolerant + ',' + shuns("web"))}))
                .inventory;
        QCOMPARE(rulesOf(read), "apart db1 db2; apart web1 batch; apart web2 batch; never slow @n3; only slow @n2 @n3; "
                                "only ssd @n1");
        QVERIFY(!read.hosts.at(1).available);
    }

    void readsBitbrainsAsVms()
    {
        const QByteArray header = "Timestamp [ms];\tCPU cores;\tCPU capacity provisioned [MHZ];\tCPU usage [MHZ];\t"
                                  "Memory capacity provisioned [KB];\tMemory usage [KB]\n";
        const QByteArray july =
            header + "1375000300;\t4;\t1;\t900.5;\t2097152.0;\t2048\n1375000000;\t2;\t1;\t100;\t4194304.0;\t1024\n";
        const QByteArray august = header + "1376000000;\t0;\t0;\t0;\t0;\t0\n";
        const Imported read = importList(archived({{"rnd/2013-7/1.csv", july}, {"rnd/2013-8/1.csv", august}}, "zip"),
                                         {.kind = TraceKind::Inventory});
        QCOMPARE(sizesOf(read.inventory), "1 4 4096");
        QVERIFY(read.inventory.cpuUsageMhz.at(0).value == (NumberColumn<double>{100, 900.5, 0}));
        QVERIFY(read.inventory.memoryUsageMb.at(0).value == (NumberColumn<double>{1, 2, 0}));
        QVERIFY(read.notices.contains("resized"));
        QCOMPARE(errorOf([&] { importList(july); }), "read as series");
    }

    void previewsTheVmsOfAFolder()
    {
        const Scratch scratch;
        scratch.write("RVTools_tabvCPU.csv", vCpu);
        const QString hosts = scratch.write("RVTools_tabvHost.csv", vHost);
        scratch.write("RVTools_tabvInfo.csv", vInfo);
        const ImportPreview preview = previewImport(scratch.path(), {});
        QVERIFY(preview.kind == TraceKind::Inventory && preview.problem.isEmpty() &&
                preview.file.endsWith("vInfo.csv"));
        QCOMPARE(preview.columns.at(3).role, "vcpu");
        QVERIFY(previewImport(hosts, {}).problem.isEmpty());
    }
};

QTEST_GUILESS_MAIN(InventoryExportsTest)
#include "inventory_exports_test.moc"
