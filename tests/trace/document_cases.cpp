// Made-up records in the layout of each export that is no plain table.

#include "tests/trace/cases.h"

#include <QDateTime>

namespace headroom::test {
namespace {

const ReadOptions asSeries{.kind = TraceKind::Series};

std::vector<ImportCase> sarReports()
{
    const QByteArray cpu = "CPU %user %iowait %idle\n";
    const QByteArray overnight = "23:40:00 " + cpu + "23:50:00 all 20.00 5.00 75.00\n23:50:00 0 40.00 10.00 50.00\n" +
                                 "00:00:00 all 45.00 5.00 50.00\nAverage: all 1.00 1.00 98.00\n\n"
                                 "23:40:00 runq-sz plist-sz\n23:50:00 3 100\n00:00:00 4 100\n";
    const auto banner = [](const QByteArray& date) { return "Linux 6.1.0 (h) \t" + date + " \t_x86_64_\t(4 CPU)\n\n"; };
    const QString nodes = " 23:50:00 UTC | h: 0 cpu_idle_pct=75 run_queue=3, 600 cpu_idle_pct=50 run_queue=4";
    return {
        ofFormat("sar past midnight", banner("12/31/2026") + overnight, "2026-12-31" + nodes),
        ofFormat("sar with the day first", banner("31/12/2026") + overnight, "2026-12-31" + nodes),
        {"sar with a date in doubt", banner("02/03/26") + overnight, "error: --date-order"},
        {"sar with the order given",
         banner("02/03/26") + overnight,
         "2026-02-03" + nodes,
         "",
         {.dateOrder = DateOrder::MonthFirst}},
        {"sar as demand", banner("2026-12-31") + overnight,
         "2026-12-31 23:50:00 UTC | h cpu_cores: 0 0.8cores, 600 1.8cores | h cpu_percent: 0 20%, 600 45%", "",
         asSeries},
        ofFormat("sar with twelve hours and a restart",
                 banner("02/03/2026") + "12:00:00 AM " + cpu + "12:10:00 AM all 1.00 0.00 99.00\n" +
                     "11:00:00 AM LINUX RESTART\t(4 CPU)\n12:00:00 PM " + cpu + "12:10:00 PM all 2.00 0.00 98.00\n",
                 "2026-02-03 00:10:00 UTC | h: 0 cpu_idle_pct=99, 43200 cpu_idle_pct=98"),
        ofFormat("sar in German, of two days",
                 banner("02.03.2026") + "08:00:00 " + cpu +
                     "08:10:00 all 1,50 0,00 98,50\nDurchschn.: all 1,50 0,00 98,50\n" + banner("03.03.2026") +
                     "08:00:00 " + cpu + "08:10:00 all 2,50 0,00 97,50\n",
                 "2026-03-02 08:10:00 UTC | h: 0 cpu_idle_pct=98.5, 86400 cpu_idle_pct=97.5"),
        ofFormat("sar for people",
                 banner("2026-02-02") + "09:00:00 tps rkB/s wkB/s %util DEV\n09:10:00 5.00 1.0M 976.0k 2.5% sda\n",
                 "2026-02-02 09:10:00 UTC | h: 0 disk_mb_s=2.048 disk_iops=5 disk_busy_pct=2.5"),
        ofFormat("sar that counts bytes",
                 banner("2026-02-02") +
                     "09:00:00 IFACE rxpck/s rxbyt/s txbyt/s\n09:10:00 eth0 9.00 1500000.00 500000.00\n",
                 "2026-02-02 09:10:00 UTC | h: 0 net_mb_s=2 net_rx_mb_s=1.5 net_tx_mb_s=0.5"),
        ofFormat("sar with a bond, a VLAN and a bridge",
                 banner("2026-02-02") +
                     "09:00:00 IFACE rxbyt/s txbyt/s\n09:10:00 eth0 2000000 0\n09:10:00 eth1 0 1000000\n"
                     "09:10:00 bond0 2000000 1000000\n09:10:00 bond0.7 2000000 0\n09:10:00 br0 2000000 0\n"
                     "09:20:00 bond0 4000000 0\n09:20:00 eth2 0 0\n09:30:00 br0 5000000 0\n",
                 "2026-02-02 09:10:00 UTC | h: 0 net_mb_s=3 net_rx_mb_s=2 net_tx_mb_s=1, 600 net_mb_s=4 net_rx_mb_s=4 "
                 "net_tx_mb_s=0, 1200 net_mb_s=5 net_rx_mb_s=5 net_tx_mb_s=0"),
        {"sar cut short", banner("2026-02-02") + "09:00:00 " + cpu + "09:10:00 all 1.0",
         "error: line 4: it does not have the cells"},
        {"sadf's default layout", "h\t600\t2026-02-02 09:10:00 UTC\tall\t%user\t1.00\n", "error: Use sadf -d"},
        {"sadf as JSON", "{\"sysstat\": {\n\"hosts\": []}}", "error: Use sadf -d"},
        {"iostat", banner("2026-02-02") + "avg-cpu: %user %idle\n 1.00 99.00\n", "error: sar -u"},
    };
}

std::vector<ImportCase> hostRecordings()
{
    const QByteArray facts = "AAA,progname,nmon\nAAA,host,h\n";
    const QByteArray times = "ZZZZ,T0001,09:00:00,02-FEB-2026\n";
    const QByteArray figures = "CPU_ALL,CPU Total h,User%,Wait%,Idle%,Busy,CPUs\nCPU_ALL,T0001,20.0,5.0,75.0,,4\n"
                               "DISKREAD,Disk Read KB/s h,sda,sda1\nDISKREAD,T0001,600.0,600.0\n"
                               "DISKWRITE,Disk Write KB/s h,sda,sda1\nDISKWRITE,T0001,400.0,400.0\n"
                               "MEM,Memory MB h,memtotal,memfree,cached,buffers\nMEM,T0001,1000.0,400.0,100.0,-1.0\n"
                               "NET,Network I/O h,lo-read-KB/s,eth0-read-KB/s,lo-write-KB/s,eth0-write-KB/s,\n"
                               "NET,T0001,9.0,1500.0,9.0,500.0,\nTOP,0000001,T0001,0.5\n";
    const QString node = "0 cpu_idle_pct=75 mem_used_mb=600 mem_cache_mb=100 disk_mb_s=1.024 net_mb_s=2.048 "
                         "net_rx_mb_s=1.536 net_tx_mb_s=0.512";
    const QString start = "2026-02-02 09:00:00 UTC | h: ";
    const QByteArray title =
        "\"Host:\",\"h\",,,,\"User:\",\"u\"\n\"Cmdline:\",\"dstat\",,,,\"Date:\",\"31 Dec 2026 23:59:55 CET\"\n";
    const QByteArray dstat = title + "\"system\",\"total cpu usage\",,\"dsk/total\",,\"dsk/sda\",\n"
                                     "\"time\",\"usr\",\"idl\",\"read\",\"writ\",\"dsk/sda:read\",\"dsk/sda:writ\"\n"
                                     "31-12 23:59:55,1,99,5,5,5,5\n01-01 00:00:00,2.500,97.500,2000000,1000,7,7\n";
    const QString afterBoot = "2026-12-31 23:59:55 UTC | h: 0 cpu_idle_pct=nan disk_mb_s=nan, 5 cpu_idle_pct=97.5 ";
    return {
        ofFormat("nmon", facts + times + figures, start + node),
        ofFormat("nmon with a late fact", facts + times + "AAA,steal,1\n" + figures, start + node),
        ofFormat("nmon sorted", facts + figures + times, start + node),
        ofFormat("nmon joined", facts + times + figures + "AAA,host,g\n" + times + figures,
                 start + node + " | g: " + node),
        {"nmon of AIX as demand",
         facts + times + "LPAR,Logical Partition h,PhysicalCPU\nLPAR,T0001,1.25\n" +
             "MEM,Memory h,Real free(MB),Real total(MB)\nMEM,T0001,100.0,1000.0\n" +
             "MEMNEW,Memory New h,FScache%,Free%\nMEMNEW,T0001,40.0,10.0\n",
         "2026-02-02 09:00:00 UTC | h cpu_cores: 0 1.25cores | h memory: 0 524288000B", "", asSeries},
        {"nmon without times", facts + figures, "error: ZZZZ"},
        ofFormat("dstat over New Year", "\"Dstat 0.7.4 CSV output\"\n" + dstat, afterBoot + "disk_mb_s=2.001",
                 "since the host started"),
        ofFormat("dstat of PCP, in KiB", "\"pcp-dstat 6.0.3 CSV Output\"\n" + dstat, afterBoot + "disk_mb_s=2049",
                 "since the host started"),
        {"dstat without times",
         "\"Dstat 0.7.4 CSV output\"\n" + title + "\"total cpu usage\",\n\"usr\",\"idl\"\n1,99\n", "error: dstat -t"},
    };
}

std::vector<ImportCase> vmstatRuns()
{
    const QByteArray vmstat =
        "procs -----memory----- ---io--- ---cpu--- -----timestamp-----\n r  b swpd free bi bo us id wa";
    const QByteArray header = vmstat + " UTC\n";
    // Two pages of lines a minute apart, with `pauseMin` more between them.
    const auto pages = [&](const char* name, int firstLines, int pauseMin, bool isOneRun) {
        QByteArray text;
        QStringList samples;
        for (int line = 0; line < firstLines + 2; ++line) {
            const bool startsPage = line == 0 || line == firstLines;
            const int seconds = 60 * (line < firstLines ? line : line + pauseMin);
            const QDateTime time(QDate(2026, 2, 2), QTime(23, 39), Qt::UTC);
            text += (startsPage ? header : "") + " 1 0 0 9 600 400 9 90 1 " +
                    time.addSecs(seconds).toString(u"yyyy-MM-dd HH:mm:ss\n").toUtf8();
            const bool isSinceBoot = line == 0 || (startsPage && !isOneRun);
            samples << QString::number(seconds) + (isSinceBoot ? " cpu_idle_pct=nan run_queue=1 disk_mb_s=nan"
                                                               : " cpu_idle_pct=90 run_queue=1 disk_mb_s=1.024");
        }
        return ofFormat(name, text, "2026-02-02 23:39:00 UTC | t: " + samples.join(", "), "since the host started");
    };
    return {
        pages("vmstat that repeats its header at midnight", 21, 0, true),
        pages("vmstat appended at the same pace", 4, 0, false),
        pages("vmstat appended after a full page", 21, 5, false),
        {"vmstat of disks", "disk- ---reads--- ---timestamp---\n total UTC\nsda 5 2026-02-02 09:00:00\n",
         "error: without -d"},
        {"vmstat without times", vmstat + "\n 3 0 0 9 7 7 50 50 0\n", "error: vmstat -t"},
    };
}

std::vector<ImportCase> appendedLogs()
{
    const QByteArray bare = "#Software: IIS\r\n#Fields: date time s-ip sc-status\r\n" +
                            QByteArray("2026-02-02 09:00:30 10.0.0.1 200\r\n").repeated(30) +
                            QByteArray("2026-02-02 09:02:00 10.0.0.1 200\r\n").repeated(6);
    const QByteArray jobs = "1|\"my|2026-02-02T09:00:00|00:01:00|1\n2|\"a\" b|2026-02-02T09:00:01|00:01:00|2\n"
                            "3|job\"|2026-02-02T09:00:02|00:01:00|3\n4|\"a|b\"|2026-02-02T09:00:03|00:01:00|4\n";
    return {
        ofFormat("iis with new fields after a restart",
                 "#Fields: date time cs-uri-stem sc-bytes\n2026-02-02 09:00:00 /\xfc 700\n#Date: 2026-02-03 00:00:00\n"
                 "#Fields: sc-bytes cs(User-Agent) time\n- \"a b\" 09:00:00\n30 a+b 09:00:01\n",
                 "2026-02-02 09:00:00 UTC | t: 0 R700, 86400 R0, 86401 R30"),
        {"iis cut short", "#Fields: date time sc-bytes sc-status\n2026-02-02 09:00:00 7 200\n2026-02-02 09:00:01 7",
         "error: line 3"},
        ofFormat("iis-rates", bare, "2026-02-02 09:00:00 UTC | 10.0.0.1 requests: 0 0.5req/s, 60 0req/s, 120 0.1req/s",
                 "are counted"),
        {"iis without sizes as requests", bare, "error: sc-bytes", "", {.kind = TraceKind::Requests}},
        ofFormat("fio-iolog appended",
                 "fio version 3 iolog\n1000 x read 0 1\n2000 x close\nfio version 3 iolog\n500 x read 0 2\n"
                 "fio version 3 iolog\n500 x write 0 3\n",
                 "0.001 s | x: 0 R1, 0.0015 R2, 0.002 W3", "2 further runs"),
        ofFormat("sacct with quotes in names", "JobID|JobName|Submit|Elapsed|NCPUS\n" + jobs,
                 "2026-02-02 09:00:00 UTC | 1: 0 60x1 | 2: 1 60x2 | 3: 2 60x3 | 4: 3 60x4"),
    };
}

QByteArray azureMetric(const QByteArray& timeseries, const QByteArray& more = {})
{
    return R"({"value":[{"id":"/subscriptions/s/resourceGroups/g/providers/Microsoft.Sql/servers/a/databases/b/providers/)"
           R"(Microsoft.Insights/metrics/out","timeseries":[)" +
           timeseries + R"(],"name":{"value":"out"},"unit":"BitsPerSecond")" + more + "}]}";
}

std::vector<ImportCase> jsonReplies()
{
    const auto page = [](const QByteArray& time, const QByteArray& status, const QByteArray& more = {}) {
        return R"({"MetricDataResults":[{"Id":"m","Label":"in","Timestamps":[)" + time +
               R"(],"Values":[1],"StatusCode":")" + status + "\"}]" + more + "}\n";
    };
    const auto point = [](const QByteArray& minute, const QByteArray& value) {
        return R"({"Label":"in","Datapoints":[{"Timestamp":"2026-02-02T09:0)" + minute + R"(:00Z","Average":)" + value +
               "}]}\n";
    };
    const QString start = "2026-02-02 09:00:00 UTC | ";
    return {
        ofFormat(
            "azure-monitor",
            azureMetric(
                R"({"data":[{"timeStamp":"2026-02-02T09:00:00Z","average":80,"maximum":null},)"
                R"({"timeStamp":"2026-02-02T09:01:00Z"}],"metadatavalues":[{"name":{"value":"lun"},"value":"L0"}]},)"
                R"({"metadatavalues":[{"name":{"value":"lun"},"value":"L1"}],)"
                R"("data":[{"timeStamp":"2026-02-02T09:00:00Z","average":16}]})"),
            start + "a/b out L0: 0 10B/s | a/b out L1: 0 2B/s", "1 value is empty"),
        {"azure-monitor with an error", azureMetric("", R"(,"errorCode":"Throttled","errorMessage":"Wait.")"),
         "error: Throttled Wait."},
        ofFormat("graphite",
                 R"([{"datapoints":[[1.234,1770022800],[null,1770022860]],"target":"web","tags":{"name":"x.web"}},)"
                 R"({"target":"web","datapoints":[[2,1770022800]]}])",
                 start + "web: 0 1.234 | web 2: 0 2", "1 value is empty"),
        ofFormat("graphite with one alias for two paths",
                 R"([{"target":"web","tags":{"name":"x.web.cpu"},"datapoints":[[1,1770022800]]},)"
                 R"({"target":"web","tags":{"name":"x.web.mem"},"datapoints":[[2,1770022800]]}])",
                 "error: both cpu and mem"),
        ofFormat("graphite of two periods",
                 R"([{"target":"web","datapoints":[[1,1770022800]]}] [{"target":"web","datapoints":[[2,1770022860]]}])",
                 start + "web: 0 1, 60 2"),
        ofFormat("cloudwatch-json pages one after another",
                 page("1770022860", "PartialData", R"(,"NextToken":"x")") + page("1770022800", "Complete"),
                 start + "in: 0 1, 60 1"),
        ofFormat("cloudwatch-json without its last page", page("1770022800", "Complete", R"(,"NextToken":"x")"),
                 start + "in: 0 1", "incomplete"),
        ofFormat("cloudwatch-json of two machines and two periods",
                 point("0", "1") + point("1", "2") + point("0", "3") + point("1", "4"),
                 start + "in: 0 1, 60 2 | in 2: 0 3, 60 4"),
        {"Netdata", R"({"labels":["time","web","db"],"data":[[1770022860,3,null],[1770022800,1,2]]})",
         start + "web: 0 1, 60 3 | db: 0 2", "1 value is empty"},
        {"Netdata's second version",
         R"({"result":{"data":[[1770022800,[1,0,0],[2,0,0]]],"labels":["time","web","db"]}})",
         start + "web: 0 1 | db: 0 2"},
        {"Netdata's rows alone", R"([["time","web"],[1770022860,3],[1770022800,1]])", start + "web: 0 1, 60 3"},
        {"Splunk's results",
         R"({"preview":false,"init_offset":0,"messages":[],"fields":[{"name":"_time"},{"name":"web"}],"results":[)"
         R"({"_time":"2026-02-02T09:00:00.000+00:00","web":"1"},{"_time":"2026-02-02T09:01:00.000+00:00","web":"2"}]})",
         start + "web: 0 1, 60 2"},
        {"Splunk",
         R"({"preview":true,"offset":0,"result":{"_time":"2026-02-02T09:00:00.000+0000","web":"9"}})"
         "\n"
         R"({"preview":false,"offset":0,"result":{"_time":"2026-02-02T09:00:00.000+0000","web":"1"}})"
         "\n"
         R"({"preview":false,"offset":1,"lastrow":true,"result":{"_time":"2026-02-02T09:01:00.000+0000","web":"2"}})"
         "\n"
         R"({"preview":false,"lastrow":true})",
         start + "web: 0 1, 60 2"},
        {"Splunk's lines as an array",
         R"([{"result": {"_time": "2026-02-02T09:00:00Z", "web": "1"}, "offset": 0, "preview": false}])",
         start + "web: 0 1"},
        {"arrays one after another", "[{\"time_s\":0,\"web\":1}]\n[{\"time_s\":60,\"web\":2}]\n// end\n",
         "0 s | web: 0 1, 60 2"},
        {"JSON with more after its end", "[{\"time_s\":0,\"web\":1}] 7", "error: follows its end"},
    };
}

std::vector<ImportCase> foreignFiles()
{
    return {
        {"Parquet", QByteArray("PAR1\x15\x04\0\0", 8), "error: is a Parquet file"},
        {"Parquet with an encoding",
         QByteArray("PAR1\x15\x04\0\0", 8),
         "error: is a Parquet file",
         "",
         {.encoding = "UTF-16LE"}},
        {"7-Zip", "7z\xbc\xaf\x27\x1c", "error: Unpack it first"},
        {"sysstat's own file", "\x96\xd5\x75\x21", "error: sadf -d"},
        {"a login page", "<!DOCTYPE html>\n<html>", "error: is a web page"},
    };
}

} // namespace

std::vector<ImportCase> documentCases()
{
    std::vector<ImportCase> cases;
    for (const auto group : {sarReports, hostRecordings, vmstatRuns, appendedLogs, jsonReplies, foreignFiles})
        std::ranges::copy(group(), std::back_inserter(cases));
    return cases;
}

} // namespace headroom::test
