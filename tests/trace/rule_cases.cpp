// Untidy files, which give the clean result or a message that names the cause.

#include "tests/trace/cases.h"

#include <QStringEncoder>

namespace headroom::test {
namespace {

QByteArray inUtf16(const QString& text, QStringConverter::Encoding order, QStringConverter::Flags flags)
{
    return QStringEncoder(order, flags).encode(text);
}

std::vector<ImportCase> spellingRules()
{
    const QString clean = "0 s | cpu: 0 1234.5, 60 2";
    const QString text = "time_s,cpu\r\n0,1234.5\r\n60,2\r\n";
    const auto bom = QStringConverter::Flag::WriteBom;
    return {
        {"semicolons, decimal commas", "time_s;cpu\n0;1234,5\n60;2\n", clean},
        {"tabs, no last newline", "time_s\tcpu\n0\t1234.5\n60\t2", clean},
        {"bars, carriage returns", "time_s|cpu\r0|1234.5\r60|2\r", clean},
        {"blanks", "time_s   cpu\n  0 1234.5\n 60 2\n", clean},
        {"BOM and sep line", "\xef\xbb\xbfsep=;\ntime_s;cpu\n0;1.234,5\n60;2\n", clean},
        {"quotes and grouping", "\"time_s\",\"cpu\"\n\"0\",\"1,234.5\"\n\"60\",\"2\"\n", clean},
        {"grouped by spaces", "time_s;cpu\n0;1\u202f234,5\n60;2\n", clean},
        {"exponent, spaced header", " Time S , cpu ,\n0, 1.2345E+03,\n\n,,\n60, 2,\n", clean},
        {"UTF-16LE", inUtf16(text, QStringConverter::Utf16LE, bom), clean},
        {"UTF-16BE", inUtf16(text, QStringConverter::Utf16BE, bom), clean},
        {"UTF-16 without a mark", inUtf16(text, QStringConverter::Utf16LE, {}), "error: --encoding"},
        {"UTF-16 by name", inUtf16(text, QStringConverter::Utf16LE, {}), clean, "", {.encoding = "UTF-16LE"}},
        {"invalid text", "time_s,K\xfc\n0,1\n", "error: line 1: the text is not valid in its encoding"},
        {"named encoding", "time_s,K\xfc\n0,1\n", "0 s | K\u00fc: 0 1", "", {.encoding = "windows-1252"}},
        {"Cyrillic code page", "time_s,\xd6\xcf\n0,1\n", "0 s | \u0426\u041f: 0 1", "", {.encoding = "CP1251"}},
        {"ISO code page",
         "time_s,\xa3\xf3\xbc\n0,1\n",
         "0 s | \u0141\u00f3\u017a: 0 1",
         "",
         {.encoding = "iso-8859-2"}},
        {"two bytes to a letter",
         "time_s,name,value\n" + ("0," + QByteArray("\x95\x5c").repeated(50) + ",1\n").repeated(1500),
         "0 s | " + QString(50, u'\u8868') + ": 0 1",
         "the same time",
         {.encoding = "Shift_JIS"}},
        {"unknown encoding", "time_s,a\n0,1\n", "error: \"runes\" is not known", "", {.encoding = "runes"}},
        {"title", "Load report\nExported:,2026-02-02\n\ntime_s,cpu\n0,1234.5\n60,2\n", clean, "taken as a title"},
        {"repeated header", "time_s,cpu\n0,1234.5\ntime_s,cpu\n60,2\n", clean, "1 repeated header"},
        {"totals", "time_s,cpu\n0,1234.5\n60,2\nTotal,1236.5\n", clean, "1 row of totals"},
        {"totals under names", "workload,time_s,size\na,1,10\na,2,20\n\"Total\",3,30\n\n", "1 s | a: 0 ?10, 1 ?20",
         "1 row of totals"},
        {"a series named total", "name,time_s,value\ntotal,0,1\ntotal,60,2\n", "0 s | total: 0 1, 60 2"},
        {"name with a line break", "time_s,\"a,\n\"\"b\"\"\"\n0,1\n", "0 s | a,\n\"b\": 0 1"},
        {"doubtful mark", "time_s;cpu\n0;1.234\n", "error: --decimal-mark"},
        {"given mark", "time_s;cpu\n0;1.234\n", "0 s | cpu: 0 1234", "", {.decimalMark = DecimalMark::Comma}},
        {"mark settled by a later cell", "time_s;cpu\n0;1,234\n60;0,5\n", "0 s | cpu: 0 1.234, 60 0.5"},
        {"unnamed column", ",time_s,cpu\n0,0,1234.5\n1,60,2\n", clean, "not used: 1"},
        {"bytes without capitals", "time_s,a\n0,2 mb\n", "0 s | a: 0 2000000B"},
        {"an amount of bits", "time_s,size (Kb)\n0,8\n", "0 s | t: 0 ?1000",
         "read as bits. If bytes are meant, write KB"},
        {"times along a row", "app,2026-02-02,2026-02-03\nshop,1,2\nmail,3,4\n", "error: Transpose"},
    };
}

std::vector<ImportCase> timeSpellings()
{
    std::vector<ImportCase> cases;
    for (const char* const time : {"2026-02-13T13:30:00Z",
                                   "2026-02-13 19:00:00+05:30",
                                   "2026-02-13T08:30:00.000-0500",
                                   "2026/02/13 13:30",
                                   "20260213T133000Z",
                                   "20260213133000",
                                   "13.02.2026 13:30",
                                   "2/13/2026 1:30:00 PM",
                                   "13-Feb-2026 13:30",
                                   "Friday, February 13, 2026 1:30 PM",
                                   "Fri, 13 Feb 2026 13:30:00 GMT",
                                   "Fri Feb 13 14:30:00 CET 2026",
                                   "Fri Feb 13 2026 14:30:00 GMT+0100 (Central European Standard Time)",
                                   "13. Februar 2026 13:30",
                                   "1770989400",
                                   "1770989400.000",
                                   "1770989400000",
                                   "1770989400000000",
                                   "1770989400000000000",
                                   "134154630000000000"})
        cases.push_back({time, "time,a\n\"" + QByteArray(time) + "\",1\n", "2026-02-13 13:30:00 UTC | a: 0 1"});
    return cases;
}

std::vector<ImportCase> timeRules()
{
    const QByteArray twice = "time,a\n2026-10-25 02:00,1\n2026-10-25 02:30,2\n2026-10-25 02:00,3\n2026-10-25 02:30,4\n";
    const ReadOptions berlin{.zone = "Europe/Berlin"};
    return {
        {"nanoseconds are exact", "time,size\n1770989400000000001,1\n1770989400000000002,1\n",
         "2026-02-13 13:30:00 UTC | t: 0 ?1, 1e-09 ?1"},
        {"spreadsheet days", "time,a\n46066.5625,1\n46066.56319444,2\n", "2026-02-13 13:30:00 UTC | a: 0 1, 60 2",
         "spreadsheet dates"},
        {"date and time apart", "Date,Time,a\n2026-02-13,13:30:00,1\n", "2026-02-13 13:30:00 UTC | a: 0 1"},
        {"Unix times by any name", "when,a\n1770989400,1\n", "2026-02-13 13:30:00 UTC | a: 0 1"},
        {"doubtful day", "time,a\n01/02/2026,1\n", "error: --date-order"},
        {"given day",
         "time,a\n01/02/2026,1\n",
         "2026-01-02 00:00:00 UTC | a: 0 1",
         "",
         {.dateOrder = DateOrder::MonthFirst}},
        {"day settled later", "time,a\n02/12/2026,1\n02/13/2026,2\n", "2026-02-12 00:00:00 UTC | a: 0 1, 86400 2"},
        {"days in both orders", "time,a\n13/02/2026,1\n02/14/2026,2\n", "error: --date-order"},
        {"no such day", "time,a\n2026-02-28,1\n2026-02-30,2\n", "error: line 3"},
        {"relative without a unit", "time,a\n0,1\n5,2\n", "error: --time-unit"},
        {"given unit", "time,a\n0,1\n5,2\n", "0 s | a: 0 1, 300 2", "", {.timeUnit = TimeUnit::Minutes}},
        {"unit too large", "time_s,a\n1770989400000,1\n", "error: --time-unit"},
        {"no zone", "time,a\n2026-07-01 12:00,1\n", "2026-07-01 12:00:00 UTC | a: 0 1", "taken as UTC"},
        {"given zone", "time,a\n2026-07-01 12:00,1\n", "2026-07-01 10:00:00 UTC | a: 0 1", "", berlin},
        {"a zone's older name",
         "time,a\n2026-07-01 12:00,1\n",
         "2026-07-01 16:00:00 UTC | a: 0 1",
         "",
         {.zone = "US/Eastern"}},
        {"a zone as Windows names it",
         "time,a\n2026-07-01 12:00,1\n",
         "2026-07-01 10:00:00 UTC | a: 0 1",
         "",
         {.zone = "W. Europe Standard Time"}},
        {"a zone's past rules",
         "time,a\n2010-01-01 12:00,1\n2012-01-01 12:00,2\n",
         "2010-01-01 09:00:00 UTC | a: 0 1, 63068400 2",
         "",
         {.zone = "Europe/Moscow"}},
        {"an offset for a zone",
         "time,a\n2026-07-01 12:00,1\n",
         "2026-07-01 06:30:00 UTC | a: 0 1",
         "",
         {.zone = "UTC+05:30"}},
        {"unknown zone", "time,a\n2026-07-01 12:00,1\n", "error: Europe/Berlin?", "", {.zone = "Europe/Berln"}},
        {"zoned and not", "time,a\n2026-07-01 12:00,1\n2026-07-01 13:00Z,1\n", "error: --zone"},
        {"repeated hour", twice, "error: --zone"},
        {"repeated hour in a zone", twice, "2026-10-25 00:00:00 UTC | a: 0 1, 1800 2, 3600 3, 5400 4", "", berlin},
        {"hourly repeated hour",
         "time,a\n2026-11-01 00:00,1\n2026-11-01 01:00,2\n2026-11-01 01:00,3\n",
         "2026-11-01 04:00:00 UTC | a: 0 1, 3600 2, 7200 3",
         "",
         {.zone = "America/New_York"}},
        {"skipped hour", "time,a\n2026-03-29 02:30,1\n", "2026-03-29 01:30:00 UTC | a: 0 1", "clocks skipped", berlin},
    };
}

std::vector<ImportCase> valueRules()
{
    const ReadOptions counter{.counter = true};
    QByteArray evenSteps = "time_s,bytes\n";
    for (int minute = 0; minute < 10; ++minute)
        evenSteps += QByteArray::number(60 * minute) + ",0\n";
    return {
        {"units in cells", "time_s,a\n0,512 KiB/s\n1,8 Mb/s\n2,2MB/s\n",
         "0 s | a: 0 524288B/s, 1 1000000B/s, 2 2000000B/s"},
        {"units in headers", "time_s,a (Mbps),b [ms],c GiB,d_pct\n0,8,250,1,45\n",
         "0 s | a (Mbps): 0 1000000B/s | b [ms]: 0 0.25s | c GiB: 0 1073741824B | d_pct: 0 45%"},
        {"a row of units", "id,arrival_s,length_s,size,value\n,s,s,-,-\nb,0,60,1,2\n", "0 s | b: 0 60x1 for 2"},
        {"scaled rates", "time_s,a\n0,500 req/s\n1,1.2K req/s\n", "0 s | a: 0 500req/s, 1 1200req/s"},
        {"units that clash", "time_s,a\n0,5 ms\n1,5 MB\n", "error: line 3"},
        {"given size unit", "time_s,size\n0,2\n", "0 s | t: 0 ?1024", "", {.sizeUnit = "sectors"}},
        {"missing is not zero", "time_s,a\n0,\n1,101%\n2,NaN\n3,null\n4,-1\n5,0%\n", "0 s | a: 1 101%, 5 0%",
         "4 values are empty or invalid"},
        {"samples out of order", "time_s,a\n60,2\n0,1\n60,5\n60,3\n", "0 s | a: 0 1, 60 5", "the highest is kept"},
        {"requests out of order", "time_s,size\n2,30\n1,10\n1,10\n", "1 s | t: 0 ?10, 0 ?10, 1 ?30"},
        {"suggested counter", "time_s,a_total\n0,5\n", "0 s | a_total: 0 5", "--counter"},
        {"counter restart", "time_s,a\n0,100\n10,200\n20,30\n", "0 s | a: 0 10, 10 3", "restart", counter},
        {"counter dip", "time_s,a\n0,100\n10,90\n20,120\n", "0 s | a: 0 0, 10 2", "high-water mark", counter},
        {"counter of requests",
         "time_s,size,op\n0,1,R\n",
         "error: is for series",
         "",
         {.kind = TraceKind::Requests, .counter = true}},
        {"counter with one reading", "time_s,a\n0,1\n", "error: One reading of a counter", "", counter},
        {"other operations", "time_s,size,op\n0,1,R\n1,2,scan\n", "0 s | t: 0 R1, 1 ?2", "neither a read nor a write"},
        {"unnamed workload", "time_s,size,workload\n0,1,a\n1,2,\n", "0 s | a: 0 ?1 | t: 1 ?2", "name no workload"},
        {"lookalike names", "time_s,size,workload\n0,1,db\n1,2,DB\n", "0 s | db: 0 ?1 | DB: 1 ?2", "kept apart"},
        {"evenly spaced requests", evenSteps,
         "0 s | t: 0 ?0, 60 ?0, 120 ?0, 180 ?0, 240 ?0, 300 ?0, 360 ?0, 420 ?0, 480 ?0, 540 ?0", "--kind series"},
        {"mapped columns",
         "x,y,z\n7,0,1\n",
         "0 s | 1: 0 ?7",
         "",
         {.timeUnit = TimeUnit::Seconds, .map = {{"time", "y"}, {"size", "1"}, {"workload", "Z"}}}},
        {"mapped to no column", "time_s,a\n0,1\n", "error: no column \"b\"", "", {.map = {{"value", "b"}}}},
    };
}

std::vector<ImportCase> faultRules()
{
    const QByteArray broken = "time_s,size\n0,1\n1,lots\n2,3\n";
    return {
        {"broken line", broken, "error: line 3: \"lots\" in the column size is not a number"},
        {"broken line skipped", broken, "0 s | t: 0 ?1, 2 ?3", "1 broken line", {.skipBad = true}},
        {"open quote", "time_s,a\n0,1\n1,\"2\n2,3\n", "0 s | a: 0 1, 2 3", "do not pair up", {.skipBad = true}},
        {"negative size", "time_s,size\n0,1\n1,-1\n", "error: out of range"},
        {"nothing to keep", "time_s,a\n0,1,5\n1,2,5\n", "error: No line can be read", "", {.skipBad = true}},
        {"empty", " \n", "error: is empty"},
        {"header alone", "time_s,a\n", "error: no rows of data"},
        {"binary", QByteArray("\177ELF\0\1", 6), "error: binary file"},
        {"old workbook", "\xd0\xcf\x11\xe0", "error: Save it as xlsx or CSV"},
        {"cut JSON", R"({"data":{"resultType":"matrix","result":[{"values":[[1,)", "error: truncated or broken"},
    };
}

} // namespace

std::vector<ImportCase> ruleCases()
{
    std::vector<ImportCase> cases;
    for (const auto group : {spellingRules, timeSpellings, timeRules, valueRules, faultRules})
        std::ranges::copy(group(), std::back_inserter(cases));
    return cases;
}

} // namespace headroom::test
