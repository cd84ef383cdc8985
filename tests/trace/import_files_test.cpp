#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/trace/format/workbook.h"
#include "core/trace/text/name_table.h"
#include "tests/trace/cases.h"
#include "tests/trace/packing.h"

#include <QTest>

using namespace headroom;
using namespace headroom::test;

namespace {

const QByteArray twoRequests = "time_s,size,op\n0,10,R\n1,20,W\n";

QString refusalOf(const QByteArray& content)
{
    return errorOf([&] { importBytes(content); });
}

bool sameRequests(const Requests& one, const Requests& other)
{
    return one.time == other.time && one.size == other.size && one.op == other.op;
}

// A file of many chunks, and the requests in it. No two have the same time.
struct RandomFile {
    QByteArray text = "time_ns,workload,op,size\n";
    std::map<QString, Requests> workloads;

    RandomFile(std::uint64_t seed, std::size_t rows, bool isShuffled)
    {
        const QByteArrayList names{"a", "12345678", "123456789", "with, a comma", "two\nlines", "a \"quote\""};
        Random random(seed);
        std::vector<QByteArray> lines;
        for (Nanos time = 0; lines.size() < rows; time += 1 + static_cast<Nanos>(random.below(1 << 30))) {
            QByteArray name = names[random.chance(0.5) ? 0 : random.below(names.size())];
            const auto size = static_cast<qint64>(random.next() >> (12 + random.below(52)));
            const bool isRead = random.chance(0.5);
            workloads[name].add(time, size, isRead ? Op::Read : Op::Write);
            if (name.size() > 1)
                name = '"' + name.replace('"', "\"\"") + '"';
            lines.push_back(QByteArray::number(qint64{time}) + ',' + name + (isRead ? ",R," : ",W,") +
                            QByteArray::number(size) + (random.chance(0.5) ? "\n" : "\r\n"));
        }
        if (isShuffled)
            random.shuffle(lines);
        for (const QByteArray& line : lines)
            text += line;
    }
};

class KeepingSink : public RequestSink {
public:
    void open(std::size_t /*workload*/, const QString& name) override { workloads.emplace_back(name, Requests()); }
    void add(std::size_t workload, const Requests& batch) override
    {
        workloads[workload].second.append(batch, 0, batch.count());
    }
    void restart() override { workloads.clear(); }

    std::vector<std::pair<QString, Requests>> workloads;
};

// A start, and then one piece again and again. Cancel is pressed when so many bytes have been read.
class EndlessSource : public reading::ByteSource {
public:
    EndlessSource(QByteArray start, const QByteArray& piece, qsizetype stopAt)
        : ByteSource("t"), bytesAfterStop(-stopAt), m_waiting(std::move(start)), m_pieces(piece.repeated(1000))
    {
    }

    std::stop_source stop;
    qsizetype bytesAfterStop;

private:
    std::size_t produce(char* out, std::size_t most) override
    {
        if (m_waiting.isEmpty())
            m_waiting = m_pieces;
        const qsizetype count = std::min(m_waiting.size(), static_cast<qsizetype>(most));
        std::copy_n(m_waiting.constData(), count, out);
        m_waiting.remove(0, count);
        bytesAfterStop += count;
        if (bytesAfterStop > 0)
            stop.request_stop();
        return bytesAfterStop > 8 << 20 ? 0 : count;
    }

    QByteArray m_waiting;
    QByteArray m_pieces;
};

} // namespace

class ImportFilesTest : public QObject {
    Q_OBJECT

private slots:
    void init() { setThreadCount(3); }

    void compressedFilesAreReadWholeOrRefused()
    {
        for (const char* const filter : {"gzip", "zstd", "xz", "bzip2"}) {
            const QByteArray bytes = compressed(twoRequests, filter);
            QCOMPARE(described(importBytes(bytes)), "0 s | t: 0 R10, 1 W20");
            QCOMPARE(importBytes(bytes + compressed("2,30,R\n", filter)).info.rows, 3);
            for (const int lost : {1, 8, 20})
                QVERIFY2(refusalOf(bytes.chopped(lost)).contains("truncated or corrupt"), filter);
        }
        QByteArray wrongSum = compressed(twoRequests, "gzip");
        wrongSum[wrongSum.size() - 6] ^= 1;
        QVERIFY(refusalOf(wrongSum).contains("wrong checksum"));
    }

    void archivesAreReadWholeOrRefused()
    {
        const NamedFiles files{{"day/a.csv", twoRequests},
                               {"day/b.csv.gz", compressed(twoRequests, "gzip")},
                               {"day/README.md", "Two disks"},
                               {"__MACOSX/day/._a.csv", "x"}};
        const QByteArray tar = archived(files, "pax");
        for (const QByteArray& bytes : {archived(files, "zip"), tar, compressed(tar, "gzip"), compressed(tar, "xz")}) {
            const Trace trace = importBytes(bytes);
            QCOMPARE(described(trace), "0 s | a: 0 R10, 1 W20 | b: 0 R10, 1 W20");
            QVERIFY(trace.info.notices.join().contains("README.md"));
            QVERIFY(refusalOf(bytes.first(bytes.size() / 2)).contains("truncated or corrupt"));
        }
        QVERIFY(refusalOf(tar.first(1024)).contains("truncated or corrupt")); // between two files
        QByteArray zip = archived({{"a.csv", twoRequests}}, "zip");
        zip[zip.indexOf("PK\7\10") - 5] ^= 1;
        QVERIFY(refusalOf(zip).contains("truncated or corrupt"));
    }

    void namesInAZipMayBeInAnyScript()
    {
        const QString name = "\u0441\u0435\u0442\u044c";
        QByteArray zip = archived({{"XXXXXXXX.csv", twoRequests}}, "zip").replace("XXXXXXXX", name.toUtf8());
        QCOMPARE(described(importBytes(zip)), "0 s | " + name + ": 0 R10, 1 W20");
        // Both headers have a flag which says that the name is UTF-8.
        zip.data()[7] |= 8;
        zip.data()[zip.indexOf("PK\1\2") + 9] |= 8;
        QCOMPARE(described(importBytes(zip)), "0 s | " + name + ": 0 R10, 1 W20");
    }

    void archivesNestTwoDeep()
    {
        const QByteArray two = archived({{"inner.zip", archived({{"a.csv", twoRequests}}, "zip")}}, "zip");
        QCOMPARE(importBytes(two).info.rows, 2);
        QVERIFY(refusalOf(archived({{"two.zip", two}}, "zip")).contains("nested over two deep"));
    }

    void aWorkbookGivesValuesAndNotTheirLooks()
    {
        const Trace trace = importBytes(
            workbook({{"Cover", "Monthly report"}, {"Load", "time,'cpu,rps\nD46066.5625,P0.455,1.234\nD46067,F,F2"}}));
        QCOMPARE(described(trace), "2026-02-13 13:30:00 UTC | cpu: 0 45.5% | rps: 0 1.234, 37800 2");
        QCOMPARE(trace.info.format, "xlsx");
        QVERIFY(trace.info.notices.join().contains("A sheet is left out"));
        QCOMPARE(described(importBytes(workbook({{"Load", "time,a\nD44604.5625,1"}}, true))),
                 "2026-02-13 13:30:00 UTC | a: 0 1");
    }

    void aSheetIsReadByItsName()
    {
        const QByteArray rows =
            "<row r='2'><c t='inlineStr'><is><r><t>a_x005F_</t></r><r><t>b</t></r><rPh><t>c</t></rPh>"
            "</is></c><c t='b'><v>1</v></c><c r='D2' t='e'><f>1/0</f><v>#DIV/0!</v></c></row>"
            "<row><c s='3'><v>46066.5625029</v></c><c s='3'><v>1.5</v></c><c r='F3' s='1'/></row>";
        const QByteArray bytes = workbook({{"Broken", "<row"}, {"Empty", ""}, {"Odd", rows}});
        reading::Workbook book({reading::openMemory("t", bytes), "t"}, {});
        QCOMPARE(book.sheetNames(), QStringList({"Broken", "Empty", "Odd"}));
        QVERIFY(!book.sheet("Empty") && !book.sheet("Absent"));
        QCOMPARE(book.sheet("Odd")->text->readAll({}), "\na_b;true;;#DIV/0!\n2026-02-13 13:30:00.251;36:00:00.000;;\n");
    }

    void aBrokenWorkbookIsRefused()
    {
        const QByteArray bytes = workbook({{"Load", "time_s,a\n0,1\n\n60,lots\n120,3"}});
        QVERIFY(refusalOf(bytes).contains("line 4"));
        for (const char* const rows : {"<row>&#x110000;</row>", "<row>&#-1;</row>", "<row r=\"&#10;</row>"})
            QVERIFY(refusalOf(workbook({{"Load", rows}})).contains("not well-formed"));
        QVERIFY(refusalOf(workbook({{"Load", "<row><c r='XFE1'/></row>"}})).contains("outside its sheet"));
        QVERIFY(refusalOf(workbook({{"Load", "<row><c t='s'><v>7</v></c></row>"}})).contains("text that the workbook"));
        const QByteArray sparse =
            "<row><c r='XFD1'><v>1</v></c></row>" + QByteArray("<row><c><v>1</v></c></row>").repeated(4000);
        QVERIFY(refusalOf(workbook({{"Load", sparse}})).contains("50 million cells"));
        QVERIFY(refusalOf(bytes.chopped(30)).contains("truncated or corrupt"));
        QVERIFY(refusalOf(archived({{"[Content_Types].xml", "<Types"}}, "zip")).contains("xlsx workbook"));
    }

    void aWorkbookThatIsNoTraceIsRefusedWhateverIsSkipped()
    {
        const QByteArray assets =
            workbook({{"Assets", "Asset,Bought,Price\nrack,D44010,900\nswitch,D44900,300\nups,,50\n"
                                 "tape,D44011,70\nkvm,D45300,20\nfan,D44200,5\npdu,D44230,8"}});
        const QByteArray plan = workbook({{"Plan", "Due,Hours\nD46000,4\nD46001,n.n.\nD46002,ask\nD46003,2\nsoon,3"}});
        for (const bool skipBad : {false, true}) {
            QVERIFY(errorOf([&] { importBytes(assets, {.skipBad = skipBad}); }).contains("looks like a list"));
            QVERIFY(errorOf([&] { importBytes(plan, {.skipBad = skipBad}); }).contains("holds something else"));
        }
        QCOMPARE(importBytes(assets, {.kind = TraceKind::Series, .skipBad = true}).info.rows, 6);
    }

    void filesOfAFolderMakeOneTrace()
    {
        const Scratch scratch;
        scratch.write("load/february.csv", "time,web\n2026-02-01Z,3\n2026-02-02Z,4\n");
        scratch.write("load/january.csv", "time,web\n2026-01-30Z,1\n2026-01-31Z,2\n");
        const auto import = [&] { return importTrace({scratch.path("load")}); };
        QCOMPARE(described(import()), "2026-01-30 00:00:00 UTC | web: 0 1, 86400 2, 172800 3, 259200 4");
        scratch.write("load/more.csv", "time,db\n2026-02-01,3\n");
        QVERIFY(errorOf(import).contains("--zone"));
        scratch.write("load/more.csv", twoRequests);
        QVERIFY(errorOf(import).contains("Import each kind on its own"));
        QVERIFY(errorOf([&] { importTrace({scratch.path("none.csv")}); }).startsWith("Cannot read"));
    }

    void otherReportsSettleTheDateOfOne()
    {
        const Scratch scratch;
        const QByteArray cpu = " _x86_64_ (1 CPU)\n23:40:00 CPU %idle\n23:50:00 all 75.00\n00:00:00 all 50.00\n";
        scratch.write("sa/sar12", "Linux 6.1 (h) 02/12/26" + cpu);
        scratch.write("sa/sar13", "Linux 6.1 (h) 02/13/26" + cpu);
        QCOMPARE(described(importTrace({scratch.path("sa")})),
                 "2026-02-12 23:50:00 UTC | h: 0 cpu_idle_pct=75, 600 cpu_idle_pct=50, 86400 cpu_idle_pct=75, "
                 "87000 cpu_idle_pct=50");
    }

    void theDailyLogsOfAnIisSiteAreOneWorkload()
    {
        const Scratch scratch;
        const QByteArray fields = "#Fields: date time sc-bytes\n";
        scratch.write("logs/W3SVC1/u_ex260202.log", fields + "2026-02-02 09:00:00 1\n");
        scratch.write("logs/W3SVC1/u_ex260203.log", fields + "2026-02-03 09:00:00 2\n");
        scratch.write("logs/W3SVC2/u_ex260202.log", fields + "2026-02-02 09:00:00 3\n");
        const QString first = "2026-02-02 09:00:00 UTC | W3SVC1: 0 R1, 86400 R2";
        QCOMPARE(described(importTrace({scratch.path("logs/W3SVC1")})), first);
        QCOMPARE(described(importTrace({scratch.path("logs")})), first + " | W3SVC2: 0 R3");
    }

    void aZipMethodThatIsNotReadIsNamed()
    {
        QByteArray zip = archived({{"a.csv", twoRequests}}, "zip");
        zip[8] = zip[zip.indexOf("PK\1\2") + 10] = 9;
        QVERIFY(refusalOf(zip).contains("Deflate64"));
    }

    void aListOfDisksIsNoTrace()
    {
        const QByteArray tar =
            archived({{"device_size.csv", "4,1000000\n"}, {"io_traces.csv", "4,R,0,512,1770022800000000\n"}}, "pax");
        QCOMPARE(described(importBytes(tar)), "2026-02-02 09:00:00 UTC | 4: 0 R512");
    }

    void jobLogsCountFromTheEarliestStart()
    {
        const Scratch scratch;
        const QByteArray rest = " 0 100 4 -1 -1 4 -1 -1 1 1 1 1 1 1 -1 -1\n";
        scratch.write("logs/a.swf", "; UnixStartTime: 1770026400\n2 5" + rest);
        scratch.write("logs/b.swf", "; UnixStartTime: 1770022800\n1 7" + rest);
        const Trace trace = importTrace({scratch.path("logs")});
        QCOMPARE(described(trace), "7 s | 1: 0 100x4 | 2: 3598 100x4");
        QCOMPARE(trace.as<JobLog>().unixZero, toNanos(1770022800));
        scratch.write("logs/c.swf", "3 9" + rest);
        QVERIFY(!importTrace({scratch.path("logs")}).as<JobLog>().unixZero);
    }

    void aLongJsonArrayGivesEveryRecord()
    {
        QByteArrayList records;
        for (int row = 0; row < 5000; ++row)
            records << R"({"time_s":)" + QByteArray::number(row) + ",\n" + QByteArray(row % 7, ' ') + R"("size":3})";
        const Trace trace = importBytes('[' + records.join(',') + ']');
        QCOMPARE(trace.info.rejected, 0);
        QCOMPARE(trace.as<RequestLog>().streams.at(0).totals.unknownSize, 15'000.0);
    }

    void cancelStopsADocumentHalfRead_data()
    {
        QTest::addColumn<QByteArray>("start");
        QTest::addColumn<QByteArray>("piece");
        QTest::newRow("records") << QByteArray("[\n") << QByteArray(R"({"time_s":0,"a":1},)");
        QTest::newRow("Prometheus") << QByteArray("[{\n\"values\":[") << QByteArray(R"([1770022800,"1"],)");
        QTest::newRow("CloudWatch") << QByteArray("{\n\"Datapoints\":[") << QByteArray(R"({"Sum":1},)");
        QTest::newRow("sadf") << QByteArray("# hostname;interval;timestamp;runq-sz\n") << QByteArray("h;1;2;3\n");
        QTest::newRow("workbook") << workbook({{"Load", "a"}}) << QByteArray("more");
    }

    void cancelStopsADocumentHalfRead()
    {
        QFETCH(QByteArray, start);
        QFETCH(QByteArray, piece);
        const auto source = std::make_shared<EndlessSource>(start, piece, 1 << 20);
        const Progress progress(source->stop.get_token(), {});
        QVERIFY_THROWS_EXCEPTION(Cancelled, reading::tablesOf({source, "t"}, {}, progress));
        QVERIFY(source->bytesAfterStop <= 1 << 20);
    }

    void cancelStopsACurveFileAndAnExclusion()
    {
        const std::stop_source stop;
        stop.request_stop();
        const Progress cancelled(stop.get_token(), {});
        QVERIFY_THROWS_EXCEPTION(Cancelled, parseCurveFile(formatCurveFile({}), "t", cancelled));
        const auto trace = std::make_shared<const Trace>(importBytes(twoRequests));
        QVERIFY_THROWS_EXCEPTION(Cancelled, withoutRanges(trace, std::vector<Exclusion>{{0, 1}}, cancelled));
        const Scratch scratch;
        QVERIFY_THROWS_EXCEPTION(Cancelled, previewImport(scratch.write("t", twoRequests), {}, cancelled));
    }

    void aPreviewTellsTheFirstTime()
    {
        const Scratch scratch;
        const auto firstTime = [&](const QByteArray& text) {
            return previewImport(scratch.write("t", text), {.zone = "Europe/Berlin"}).firstTime;
        };
        QCOMPARE(firstTime("time_s,size,op\n7,10,R\n5,20,W\n"), "7 s");
        QCOMPARE(firstTime("time,size,op\n1770022800,10,\"R\"\n"), "2026-02-02 09:00:00 UTC");
        QCOMPARE(firstTime("time,size,op\n2026-02-02 10:00:00,10,R\n"), "2026-02-02 09:00:00 UTC");
        QCOMPARE(firstTime("time_s,cpu\n60,1\n120,2\n"), "60 s");
    }

    void limitsAreRefusedByName()
    {
        const QByteArray longLine((16 << 20) + 1, '1');
        const QByteArray manyLines = twoRequests + QByteArray("2,30,R\n").repeated(20'000);
        QVERIFY(refusalOf(longLine).contains("line 1: the line is over 16 MiB"));
        QVERIFY(refusalOf(manyLines + longLine).contains("line 20004: the line is over 16 MiB"));
        const QByteArray wideLine = QByteArray("1,").repeated(100'000) + "1\n";
        QVERIFY(refusalOf(wideLine).contains("100,000 columns"));
        QVERIFY(refusalOf(manyLines + wideLine).contains("100,000 columns"));
        QByteArray object = "{";
        for (int key = 0; key < 100'000; ++key)
            object += '"' + QByteArray::number(key) + "\":1,";
        QVERIFY(refusalOf(object + "\"time\":0}").contains("100,000 columns"));
    }

    void upToOnePercentOfLinesMayBeBroken()
    {
        const QByteArray text = "time_s,size\n" + (QByteArray("1,2\n").repeated(99) + "1,x\n").repeated(1000);
        const TraceInfo info = importBytes(text).info;
        QCOMPARE(info.rows, 99'000);
        QCOMPARE(info.rejected, 1000);
        QCOMPARE(info.rejectedLines.size(), 100U);
        QCOMPARE(info.rejectedLines.back().line, 10'001);
        QVERIFY(refusalOf(text + "1,x\n").contains("--skip-bad"));
    }

    void theEndOfAFileCanChangeHowItsStartIsRead()
    {
        const Trace marks = importBytes("time_s;size\n" + QByteArray("1;1.000\n").repeated(50'000) + "1,5;1\n");
        QCOMPARE(marks.as<RequestLog>().streams.at(0).totals.unknownSize, 50'000'001.0);
        const Trace days = importBytes("time,size\n" + QByteArray("01/02/2026,1\n").repeated(30'000) + "01/13/2026,1");
        QCOMPARE(toSeconds(days.info.last - days.info.first), 11 * secondsPerDay);
        QVERIFY(refusalOf(twoRequests + QByteArray("2,30,R\n").repeated(50'000) + "3,1,\xff\n")
                    .contains("line 50004: the text is not valid"));
        const QByteArray lateKey = QByteArray("{\"time_s\":0,\"a\":1}\n").repeated(200) + "{\"time_s\":1,\"b\":1}";
        QVERIFY(importBytes(lateKey).info.notices.join().contains("keys that the first ones lack"));
    }

    void everyRequestComesBackOnAnyNumberOfThreads()
    {
        for (const bool isShuffled : {false, true}) {
            const RandomFile file(isShuffled, 300'000, isShuffled);
            const Scratch scratch;
            const QString path = scratch.write("t", file.text);
            const Trace trace = importTrace({path});
            KeepingSink sink;
            streamTrace({path}, {}, sink);
            QCOMPARE(trace.as<RequestLog>().streams.size(), file.workloads.size());
            QCOMPARE(sink.workloads.size(), file.workloads.size());
            for (const RequestStream& stream : trace.as<RequestLog>().streams)
                QVERIFY(sameRequests(unpack(stream), file.workloads.at(stream.name)));
            for (const auto& [name, requests] : sink.workloads)
                QVERIFY(sameRequests(requests, file.workloads.at(name)));
            setThreadCount(1);
            QCOMPARE(importTrace({path}).info.hash, trace.info.hash);
            setThreadCount(3);
        }
    }

    void namesAreNumberedAsAMapWould()
    {
        Random random(1);
        reading::NameTable table;
        std::map<std::string, std::uint32_t> numbers;
        for (int i = 0; i < 20'000; ++i) {
            std::string padded(20 + reading::textPadding, 0);
            std::ranges::generate(padded, [&] { return "a\0"[random.below(2)]; });
            const reading::Text name = reading::Text(padded).substr(0, random.below(20));
            QCOMPARE(table.numberOf(name), numbers.emplace(name, numbers.size()).first->second);
        }
    }

    void aDamagedBlockIsRefused()
    {
        const RequestBlock whole = importBytes(twoRequests).as<RequestLog>().streams.at(0).blocks.at(0);
        for (qsizetype at = 0; at < whole.packed.size(); ++at) {
            RequestBlock block = whole;
            block.packed[at] ^= 1;
            bool isHarmless = false;
            const QString error = errorOf([&] { isHarmless = sameRequests(unpack(block), unpack(whole)); });
            QVERIFY(isHarmless || error.contains("damaged"));
        }
    }

    void cancelStopsAnImport()
    {
        const Scratch scratch;
        const QString path = scratch.write("t", twoRequests + QByteArray("2,30,R\n").repeated(2'000'000));
        std::stop_source stop;
        double lastDone = 0;
        const Progress progress(stop.get_token(), [&](double done, const QString& /*step*/) {
            lastDone = done;
            stop.request_stop();
        });
        QVERIFY_THROWS_EXCEPTION(Cancelled, importTrace({path}, {}, progress));
        QVERIFY(lastDone > 0 && lastDone < 0.8);
    }
};

QTEST_GUILESS_MAIN(ImportFilesTest)
#include "import_files_test.moc"
