// Made-up records in the layout of each export that is a plain table, and the rules for what series mean.

#include "tests/trace/cases.h"

namespace headroom::test {
namespace {

constexpr const char* start = "2026-02-02 09:00:00 UTC | ";

std::vector<ImportCase> monitoringExports()
{
    const QByteArray history = "itemid,clock,value,ns\n7,1770022800,1,15\n8,1770022807,2,566\n7,1770022860,3,41\n";
    const QString items = start + QString("7: 0 1, 60 3 | 8: 7 2");
    const QByteArray influx = "#group,false,false,false,false,true,true,true\r\n"
                              "#datatype,string,long,dateTime:RFC3339,double,string,string,string\r\n"
                              "#default,_result,,,,,,\r\n,result,table,_time,_value,_field,_measurement,host\r\n"
                              ",,0,2026-02-02T09:00:00Z,1,used,mem,a\r\n,,0,2026-02-02T09:01:00Z,2,used,mem,a\r\n"
                              ",,1,2026-02-02T09:00:00Z,3,used,mem,b\r\n\r\n";
    return {
        ofFormat("zabbix-tables history", history, items, "does not say what is measured"),
        {"zabbix-tables with its time named", history, items, "itemid", {.map = {{"time", "clock"}}}},
        ofFormat("zabbix-tables trends",
                 "itemid,clock,num,value_min,value_avg,value_max\n7,1770022800,60,1,2,9\n7,1770026400,59,1,3,5\n",
                 start + QString("7 value_max: 0 9, 3600 5"), "not used: num"),
        ofFormat(
            "zabbix-items",
            "itemid,key_,clock,value\n1,system.cpu.util,1770022800,3\n2,\"system.cpu.util[,idle]\",1770022800,97\n",
            start + QString("1 system.cpu.util: 0 3 | 2 system.cpu.util[,idle]: 0 97")),
        ofFormat("zabbix",
                 R"({"host":{"host":"a"},"groups":["g"],"itemid":3,"name":"Load","clock":1770022800,"ns":5,"value":2,)"
                 R"("type":0})"
                 "\n",
                 start + QString("a 3 Load: 0 2"), "not used: ns, type"),
        ofFormat("influxdb with a table of other columns",
                 influx + "#datatype,string,long,double,dateTime:RFC3339,string,string,string,string\r\n"
                          ",result,table,_value,_time,_field,_measurement,path,host\r\n"
                          ",,2,4,2026-02-02T09:00:00Z,used,disk,/var,a\r\n",
                 start + QString("used mem a: 0 1, 60 2 | used mem b: 0 3 | used{path=/var} disk a: 0 4"), "title"),
        {"influxdb cut off by an error", influx + ",error,reference\r\n,out of memory,897\r\n", "error: out of memory"},
        ofFormat(
            "powercli",
            "#TYPE Sample\nValue,Timestamp,MetricId,Unit,Entity,IntervalSecs,Instance\n"
            "2,2/2/2026 9:05:00 AM,mem.active.average,KB,a,300,\n1,2/2/2026 9:00:00 AM,mem.active.average,KB,a,300,\n"
            "900,2/2/2026 9:00:00 AM,cpu.usagemhz.average,MHz,a,300,0\n",
            start + QString("mem.active.average a: 0 1024B, 300 2048B | cpu.usagemhz.average a 0: 0 900MHz"),
            "not used: IntervalSecs"),
        ofFormat("kubectl-top", "time NAME CPU(cores) MEMORY(bytes)\n1770022800 a 300m 2Mi\n1770022860 a 2 1Gi\n",
                 start + QString("a CPU(cores): 0 0.3cores, 60 2cores | a MEMORY(bytes): 0 2097152B, 60 1073741824B")),
        ofFormat("kubectl-top with a node that did not answer",
                 "time NAME CPU(cores) MEMORY(bytes)\n1770022800 a 300m 2Mi\n1770022860 a <unknown> <unknown>\n"
                 "1770022920 a 2 1Gi\n",
                 start + QString("a CPU(cores): 0 0.3cores, 120 2cores | a MEMORY(bytes): 0 2097152B, 120 1073741824B"),
                 "count as missing"),
        ofFormat("perfmon in MBytes",
                 "(PDH-CSV 4.0) (UTC)(0),\\\\PC\\Memory\\Available MBytes\n02/02/2026 09:00:00,2\n",
                 start + QString(R"(\\PC\Memory\Available MBytes: 0 2097152B)")),
        ofFormat("netdata-space", "time,free,used,cached\n1770022800,1,2,3\n",
                 start + QString("free: 0 1 | used: 0 2 | cached: 0 3")),
        {"Splunk's timechart", "_time,web,api,_span\n2026-02-02T09:00:00.000+0000,1,2,300\n",
         start + QString("web: 0 1 | api: 0 2"), "not used: _span"},
    };
}

std::vector<ImportCase> loadTests()
{
    const QByteArray jmeter = "timeStamp,elapsed,label,responseMessage,threadName,bytes\n";
    const QByteArray transaction = ",\"Number of samples in transaction : 2,\nnumber of failing samples : 0\",t1,";
    return {
        ofFormat("jmeter with sub-results",
                 jmeter +
                     "1770022800000,20,In,OK,t1,30\n1770022800000,5,step-1,OK,t2,7\n1770022800000,9,In-0,OK,t1,10\n"
                     "1770022800010,9,In-1,OK,t1,20\n1770022801000,5,step-2,OK,t1,8\n",
                 start + QString("t: 0 ?30, 0 ?7, 1 ?8"), "count once"),
        ofFormat("jmeter with transactions",
                 jmeter + "1770022800000,9,a,OK,t1,10\n1770022801000,9,b,OK,t1,20\n1770022800000,1009,Buy" +
                     transaction + "30\n1770022802000,50,Pay" + transaction + "5\n1770022802000,50,c,OK,t1,5\n",
                 start + QString("t: 0 ?10, 1 ?20, 2 ?5"), "count once"),
        ofFormat("jmeter with timers in a transaction",
                 jmeter.chopped(1) + ",IdleTime\n1770022800000,18,Buy" + transaction +
                     "30,5000\n1770022801000,9,a,OK,t1,10,0\n1770022805009,9,b,OK,t1,20,0\n"
                     "1770022806000,9,c,OK,t1,5,0\n",
                 QString("2026-02-02 09:00:01 UTC | t: 0 ?10, 4.009 ?20, 5 ?5"), "count once"),
        ofFormat("jmeter with parents alone",
                 jmeter.chopped(1) + ",IdleTime\n1770022800000,18,Buy" + transaction + "30,0\n1770022801000,18,Buy" +
                     transaction + "30,0\n1770022802000,9,c,OK,t1,30,0\n",
                 start + QString("t: 0 ?30, 1 ?30, 2 ?30"), "count once"),
        ofFormat("jmeter from a spreadsheet",
                 jmeter + "1770022800000,18,Buy" + transaction +
                     "3.0E+3\n1770022800000,9,a,OK,t1,1.0E+3\n1770022801000,9,b,OK,t1,2000\n",
                 start + QString("t: 0 ?1000, 1 ?2000"), "count once"),
        ofFormat("jmeter with dates",
                 jmeter + "2026-02-02T09:00:00Z,9,Buy" + transaction + "30\n2026-02-02T09:00:01Z,9,Buy" + transaction +
                     "40\n",
                 start + QString("t: 0 ?30, 1 ?40"), "count once"),
        ofFormat("jmeter with end times",
                 jmeter + "1770022800000,9,a,OK,t1,10\n1770022801000,9,b,OK,t1,20\n1770022801001,18,Buy" + transaction +
                     "30\n",
                 start + QString("t: 0 ?10, 1 ?20"), "count once"),
        ofFormat("jmeter without messages",
                 "timeStamp,elapsed,label,dataType,bytes,URL\n1770022800000,9,a,text,10,null\n1770022800000,9,Buy,,10,"
                 "null\n",
                 start + QString("t: 0 ?10"), "count once"),
        ofFormat("locust",
                 "Timestamp,User Count,Type,Name,Requests/s,Failures/s,50%\n1770022800,5,,Aggregated,2.5,0.0,N/A\n",
                 start +
                     QString("Aggregated Requests/s: 0 2.5 | Aggregated Failures/s: 0 0 | Aggregated User Count: 0 5")),
        ofFormat(
            "k6",
            "metric_name,timestamp,metric_value,check,status\nhttp_reqs,1770022800,1,,200\nvus,1770022800,1,,\n"
            "http_reqs,1770022800,1,,500\nhttp_req_duration,1770022800,9,,200\nhttp_req_duration,1770022800,7,,500\n"
            "http_reqs,1770022802,1,,200\n",
            start + QString("http_reqs: 0 2, 1 0, 2 1 | vus: 0 1 | http_req_duration: 0 9")),
    };
}

std::vector<ImportCase> prefixRules()
{
    return {
        {"milli and mega", "time_s,a\n0,1.5 kB/s\n1,500 mB/s\n2,2 MB/s\n3,800 mb/s\n",
         "0 s | a: 0 1500B/s, 1 0.5B/s, 2 2000000B/s, 3 0.1B/s"},
        {"a header of one case", "time_s,mem_mb,NET_MB_S\n0,1,2\n",
         "0 s | mem_mb: 0 1000000B | NET_MB_S: 0 2000000B/s"},
        {"prefixes on other units", "time_s,a,b,c\n0,2 kp/s,1.2K req/min,1.5 kW\n1,500 mp/s,9 req/min,800 W\n",
         "0 s | a: 0 2000p/s, 1 0.5p/s | b: 0 1200req/min, 1 9req/min | c: 0 1500W, 1 800W"},
        {"the header's unit holds", "time_s,a [GHz],b [kJy]\n0,2,3\n1,500 MHz,1 MJy\n",
         "0 s | a [GHz]: 0 2GHz, 1 0.5GHz | b [kJy]: 0 3kJy, 1 1000kJy"},
        {"m of a size", "time_s,size\n0,1\n1,5m\n", "error: line 3"},
    };
}

std::vector<ImportCase> rowRules()
{
    QByteArray events = "time_s,latency\n";
    QByteArray stray = "time,a\n";
    QByteArray shuffled = "time,a\n";
    for (int i = 0; i < 12; ++i) {
        events += QByteArray::number(i / 3) + ',' + QByteArray::number(i * 7 % 5) + '\n';
        stray += (i == 4 ? "2000" : "2026") + QByteArray("-02-02T09:00:") + QByteArray::number(10 + i) + "Z,1\n";
    }
    for (const char* const time : {"02:30", "02:00", "03:00", "01:00"})
        shuffled += "2026-10-25 " + QByteArray(time) + ",1\n";
    const QByteArray byTime =
        "time,a\n2026-10-25 02:00,1\n2026-10-25 02:00,3\n2026-10-25 02:30,2\n2026-10-25 02:30,4\n";
    const auto counter = [](const QByteArray& values) {
        QByteArrayList pairs;
        for (const QByteArray& value : values.split(' '))
            pairs << '[' + QByteArray::number(1770022800 + 15 * pairs.size()) + ",\"" + value + "\"]";
        return R"([{"metric":{"__name__":"n"},"values":[)" + pairs.join(',') + "]}]";
    };
    return {
        {"a key of whole numbers", "time_s,shard,load\n0,1,50\n0,2,61\n60,1,72\n60,2,83\n",
         "0 s | 1: 0 50, 60 72 | 2: 0 61, 60 83"},
        {"a key whose series are sampled in turn",
         "time,box,load\n1770022800,a,1\n1770022807,b,2\n1770022860,a,3\n1770022867,b,4\n1770022920,a,5\n1770022927,b,"
         "6\n",
         start + QString("a: 0 1, 60 3, 120 5 | b: 7 2, 67 4, 127 6")},
        {"a row's own number", "id,time_s,a\n1,0,5\n2,60,6\n", "0 s | a: 0 5, 60 6", "not used: id"},
        {"applications with the names of bookkeeping", "time_s,index,grid\n0,5,1\n60,9,1\n120,7,1\n",
         "0 s | index: 0 5, 60 9, 120 7 | grid: 0 1, 60 1, 120 1"},
        {"an export that was appended to itself", "time_s,a,b\n" + QByteArray("0,5,1\n1,5,1\n2,5,1\n").repeated(2),
         "0 s | a: 0 5, 1 5, 2 5 | b: 0 1, 1 1, 2 1", "highest is kept"},
        {"events", events, "error: share a time"},
        {"events by their highest", events, "0 s | latency: 0 4, 1 3, 2 4, 3 3", "highest is kept", {.skipBad = true}},
        {"negative throughout", "time_s,in,out\n0,1,-5\n60,2,0\n", "0 s | in: 0 1, 60 2 | out: 0 5, 60 0", "magnitude"},
        {"a stray time", stray, "error: line 6: \"2000-02-02T09:00:14Z\" in the column time is far outside"},
        {"unsorted in a night of October", shuffled, "2026-10-25 01:00:00 UTC | a: 0 1, 3600 1, 5400 1, 7200 1"},
        {"a repeated hour, sorted", byTime, "error: --zone"},
        {"a repeated hour, sorted, in its zone",
         byTime,
         "2026-10-25 00:00:00 UTC | a: 0 1, 1800 2, 3600 3, 5400 4",
         "",
         {.zone = "Europe/Berlin"}},
        {"a JSON row without its name", "{\"time_s\":0,\"host\":\"a\",\"value\":1}\n{\"time_s\":60,\"value\":2}\n",
         "error: line 2"},
        {"a counter between scrapes",
         counter("0 30 30 60 60 60 60 60 60 120 120"),
         start + QString("n: 15 1, 45 0, 75 0, 105 2"),
         "",
         {.counter = true}},
        {"a counter that falls a little",
         counter("0 150 120"),
         start + QString("n: 0 10, 15 8"),
         "restart",
         {.counter = true}},
    };
}

} // namespace

std::vector<ImportCase> exportCases()
{
    std::vector<ImportCase> cases;
    for (const auto group : {monitoringExports, loadTests})
        std::ranges::copy(group(), std::back_inserter(cases));
    return cases;
}

std::vector<ImportCase> seriesRuleCases()
{
    std::vector<ImportCase> cases;
    for (const auto group : {prefixRules, rowRules})
        std::ranges::copy(group(), std::back_inserter(cases));
    return cases;
}

} // namespace headroom::test
