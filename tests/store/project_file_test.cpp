#include "core/base/files.h"
#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/scenario/scenario.h"
#include "core/store/columns.h"
#include "core/store/encoding.h"
#include "core/store/recovery.h"
#include "tests/store/projects.h"
#include "tests/support/files.h"

#include <QTest>
#include <QtEndian>

using namespace headroom;
using namespace headroom::test;

namespace {

struct Earlier {
    int kept = 0;
    QString dropped;
};

struct Later {
    int kept = 0;
    double added = 7;
};

template <class Number>
bool survivesPacking(const std::vector<Number>& numbers)
{
    const std::vector<Number> unpacked = store::unpackColumn<Number>(store::packColumn<Number>(numbers));
    return std::ranges::equal(std::as_bytes(std::span(numbers)), std::as_bytes(std::span(unpacked)));
}

// Where SQLite's file header keeps it.
int versionOf(const QString& path)
{
    return qFromBigEndian<qint32>(readFile(path).constData() + 60);
}

// What a window leaves when it is killed: its snapshot, without a living owner.
void leaveOrphan(const QString& folder, const Project& project, const std::optional<ProjectFile>& file)
{
    const Scratch running;
    Recovery recovery(running.path());
    recovery.keep(project, file);
    makeFolder(folder);
    for (const QFileInfo& left : QDir(running.path()).entryInfoList({"*.unsaved"}))
        QFile::copy(left.filePath(), QDir(folder).filePath(left.fileName()));
}

} // namespace

template <>
inline constexpr auto store::membersOf<Earlier> =
    std::tuple{store::Member{"kept", &Earlier::kept}, store::Member{"dropped", &Earlier::dropped}};
template <>
inline constexpr auto store::membersOf<Later> =
    std::tuple{store::Member{"added", &Later::added}, store::Member{"kept", &Later::kept}};

class ProjectFileTest : public QObject {
    Q_OBJECT

    std::optional<Scratch> m_scratch;
    QString m_path;

    // Saves two large traces, and opens them without loading them.
    std::pair<ProjectFile, ProjectFile::Contents> openedNoise()
    {
        saveAs(m_path, {{.traces = {noiseTrace("a", 50'000, 1), noiseTrace("b", 50'000, 2)}}});
        ProjectFile file(m_path);
        const ProjectFile::Contents contents = file.open();
        return {file, contents};
    }

private slots:
    void init() { m_path = m_scratch.emplace().path("it's #1 100%.headroom"); }

    void columnsKeepEveryBit()
    {
        using Limits = std::numeric_limits<std::int64_t>;
        QVERIFY(survivesPacking<double>({}));
        QVERIFY(survivesPacking<double>({0.0, -0.0, 1e308, -qInf(), qQNaN(), 5e-324}));
        QVERIFY(survivesPacking<float>({0.1F, std::numeric_limits<float>::quiet_NaN(), -3.25F, 0}));
        QVERIFY(survivesPacking<std::int64_t>({0, Limits::min(), 0}));
        QVERIFY(survivesPacking<std::int64_t>({Limits::max(), Limits::min(), -1, Limits::max()}));
        QVERIFY(survivesPacking<int>({-3, 5, -1}));
        Random random(1);
        for (int trial = 0; trial < 2000; ++trial) {
            const double scale = std::pow(10, random.below(14));
            const auto stride = static_cast<std::int64_t>(random.below(1000));
            std::vector<double> reals;
            std::vector<std::int64_t> integers;
            for (std::size_t left = random.below(20); left > 0; --left) {
                reals.push_back(std::round(random.normal() * std::pow(10, random.below(18))) / scale);
                integers.push_back(stride * (static_cast<std::int64_t>(random.next()) >> (11 + random.below(50))));
            }
            QVERIFY(survivesPacking(reals));
            QVERIFY(survivesPacking(std::vector<float>(reals.begin(), reals.end())));
            QVERIFY(survivesPacking(integers));
        }
    }

    void longColumnsKeepEveryBit()
    {
        Random random(2);
        for (int trial = 0; trial < 300; ++trial) {
            const std::uint64_t spread = std::uint64_t{2} << random.below(44);
            const double drift = trial % 2;
            std::vector<std::int64_t> integers{static_cast<std::int64_t>(random.next() >> (2 + random.below(62)))};
            std::vector<double> reals;
            for (std::size_t left = random.below(2000); left > 0; --left) {
                const auto noise = static_cast<std::int64_t>(random.below(spread) >> random.below(1 + trial % 20));
                integers.push_back(drift > 0 ? integers.back() - noise : integers.front() + 7 * noise);
                reals.push_back(random.chance(0.01) ? qQNaN() : static_cast<double>(noise - 9) * 0.001 + drift * 0.1);
            }
            QVERIFY(survivesPacking(integers));
            QVERIFY(survivesPacking(reals));
            QVERIFY(survivesPacking(std::vector<float>(reals.begin(), reals.end())));
        }
    }

    void noiseTakesLittleMoreThanItsEntropy()
    {
        Random random(3);
        const auto bitsEach = [&](auto draw) {
            std::vector<double> numbers(20'000);
            std::ranges::generate(numbers, draw);
            return 8.0 * store::compressChunk(store::packColumn<double>(numbers)).size() / numbers.size();
        };
        QVERIFY(bitsEach([&] { return random.below(1000) / 100.0; }) < std::log2(1000) + 0.2);
        double walk = 0;
        QVERIFY(bitsEach([&] { return walk += random.below(41) - 20.0; }) < std::log2(41) + 0.2);
        // Such products are often a step beside the decimal, which costs three bits and not thirty.
        QVERIFY(bitsEach([&] { return random.below(1000) * 0.001; }) < std::log2(1000) + 3.2);
    }

    void idsKeepTheirSpelling()
    {
        Trace jobs{.info = {.kind = TraceKind::Jobs, .hash = "1"}, .data = JobLog()};
        for (const char* id :
             {"", "0", "00", "007", "a", "7a", "-5", "7_010", "99999999999999999999", "\u0663", "1.50"})
            jobs.as<JobLog>().jobs.push_back({.id = id});
        const ProjectFile::Contents contents{
            {.traces = {{.info = jobs.info, .data = TraceHandle(std::make_shared<Trace>(jobs))}}}};
        saveAs(m_path, contents);
        QCOMPARE(digestOfFile(m_path), digest(contents));
    }

    void keepsEveryMember()
    {
        ProjectFile file(m_path);
        for (std::uint64_t seed = 0; seed < 30; ++seed) {
            const ProjectFile::Contents contents = arbitraryContents(seed);
            file.save(contents);
            QCOMPARE(digestOfFile(m_path), digest(contents));
        }
        QCOMPARE(QDir(m_scratch->path()).entryList(QDir::Files).size(), 1);
    }

    void keepsValuesThatSpanChunks()
    {
        Trace jobs{.info = {.kind = TraceKind::Jobs, .hash = "1"}, .data = JobLog()};
        for (int i = 0; i < 70'000; ++i)
            jobs.as<JobLog>().jobs.push_back({.id = QString::number(i), .row = i, .submit = i, .value = i * 0.5});
        const auto report = std::make_shared<Report>(Report{.attachments = {{.content = QByteArray(5 << 20, 'x')}}});
        ProjectFile::Contents contents = arbitraryContents(1);
        contents.project.traces = {noiseTrace("long", 300'000, 1),
                                   {.info = jobs.info, .data = TraceHandle(std::make_shared<Trace>(jobs))}};
        contents.results[{1, "large"}].report = report;
        saveAs(m_path, contents);
        QCOMPARE(digestOfFile(m_path), digest(contents));
    }

    void opensAndUpdatesVersion1()
    {
        writeFile(m_path, readFile(sourcePath("tests/store/version-1.headroom")));
        ProjectFile file(m_path);
        for (int pass = 0; pass < 2; ++pass) {
            ProjectFile::Contents contents = file.open();
            // A later release may pack requests otherwise.
            Trace requests = *contents.project.traces.at(0).data.load();
            for (RequestStream& stream : requests.as<RequestLog>().streams)
                stream = makeStream(stream.name, unpack(stream));
            contents.project.traces[0].data = TraceHandle(std::make_shared<Trace>(requests));
            QCOMPARE(digest(contents), digest(version1Contents()));
            QCOMPARE(versionOf(m_path), pass == 0 ? 1 : 4); // a save must shut out the releases that cannot read it
            file.save(contents);
        }
    }

    void opensVersion2()
    {
        writeFile(m_path, readFile(sourcePath("tests/store/version-2.headroom")));
        QCOMPARE(digestOfFile(m_path), digest(version2Contents()));
    }

    void opensVersion3()
    {
        writeFile(m_path, readFile(sourcePath("tests/store/version-3.headroom")));
        QCOMPARE(digestOfFile(m_path), digest(version3Contents()));
    }

    void opensVersion4()
    {
        writeFile(m_path, readFile(sourcePath("tests/store/version-4.headroom")));
        QCOMPARE(digestOfFile(m_path), digest(version4Contents()));
        const Scenario scenario = parseScenario(ProjectFile(m_path).open().project.scenarios.at(0).json);
        QCOMPARE(scenario.budget.approved->forecasts.at(0).services.at(0).sizes["mail"], 100.5);
    }

    void anOptionInAnOlderNoticeBecomesAReference()
    {
        store::Database database(m_path, store::Database::Mode::Create, {});
        const QString older = "Use --zone (the key zone), or --time-unit s (the key time_unit).";
        store::writeValue(database, "key", older, {});
        QCOMPARE(store::readValue<Message>(database, "key", {}),
                 Message("Use %1, or %2.", importOption("zone"), importOption("time_unit", "s")));
    }

    void membersMayComeAndGo()
    {
        store::Database database(m_path, store::Database::Mode::Create, {});
        store::writeValue(database, "key", Earlier{3, "text"}, {});
        const auto later = store::readValue<Later>(database, "key", {});
        QCOMPARE(later.kept, 3);
        QCOMPARE(later.added, 7);
    }

    void leavesOutResultsOfDeletedScenarios()
    {
        ProjectFile::Contents contents = arbitraryContents(1);
        contents.project.scenarios.pop_back();
        saveAs(m_path, contents);
        QCOMPARE(ProjectFile(m_path).open().results.size(), 1);
    }

    void neitherReadsNorRewritesUnchangedTraces()
    {
        auto [file, contents] = openedNoise();
        const QByteArray before = readFile(m_path);
        addScenario(contents.project, {});
        file.save(contents);
        const QByteArray after = readFile(m_path);
        QCOMPARE(after.size(), before.size());
        QVERIFY(std::inner_product(before.begin(), before.end(), after.begin(), 0, std::plus(), std::not_equal_to()) <
                before.size() / 10);
        QFile::remove(m_path);
        QVERIFY(errorOf([&] { loadAllTraces(contents.project, {}); }).contains("\"a\" cannot be read"));
    }

    void storesEqualTracesOnce()
    {
        StoredTrace trace = noiseTrace("a", 50'000, 1);
        saveAs(m_path, {{.traces = {trace}}});
        const qint64 single = QFileInfo(m_path).size();
        StoredTrace twin = noiseTrace("a", 50'000, 1);
        twin.name = "twin";
        saveAs(m_path, {{.traces = {trace, twin}}});
        QCOMPARE(QFileInfo(m_path).size(), single);
        QCOMPARE(digestOfFile(m_path), digest({{.traces = {trace, twin}}}));
    }

    void undoBringsBackATraceThatASaveDropped_data()
    {
        QTest::addColumn<bool>("sameObject");
        QTest::newRow("Save") << true;
        QTest::newRow("Save As, to the same path") << false;
    }

    void undoBringsBackATraceThatASaveDropped()
    {
        QFETCH(bool, sameObject);
        auto [file, before] = openedNoise();
        const QByteArray expected = digestOfFile(m_path);
        const qint64 fullSize = QFileInfo(m_path).size();
        if (!sameObject)
            file = ProjectFile(m_path);
        file.save({{.traces = {before.project.traces[0]}}});
        QVERIFY(QFileInfo(m_path).size() < fullSize * 2 / 3);
        file.save(before);
        QCOMPARE(digestOfFile(m_path), expected);
    }

    void saveAsNeedsTheOldFileNoMore()
    {
        const ProjectFile::Contents contents = openedNoise().second;
        const QByteArray expected = digestOfFile(m_path);
        saveAs(m_scratch->path("new.headroom"), contents);
        QFile::remove(m_path);
        QCOMPARE(digest(contents), expected);
        QCOMPARE(digestOfFile(m_scratch->path("new.headroom")), expected);
    }

    void loadedProjectOutlivesItsFile()
    {
        auto [file, contents] = openedNoise();
        const QByteArray expected = digestOfFile(m_path);
        loadAllTraces(contents.project, {});
        QFile::remove(m_path);
        file.save(contents);
        QCOMPARE(digestOfFile(m_path), expected);
    }

    void tracesLoadFromAnyThreadDuringSaves()
    {
        auto opened = openedNoise();
        std::vector<TracePtr> loaded(8);
        setThreadCount(4);
        parallelFor(loaded.size(), [&](std::size_t i) {
            for (int saves = 0; i == 0 && saves < 5; ++saves)
                opened.first.save(opened.second);
            loaded[i] = opened.second.project.traces[i % 2].data.load();
        });
        QCOMPARE(loaded[0]->as<SeriesSet>().series[0].value.size(), 50'000);
        QCOMPARE(loaded[6], loaded[0]);
        QCOMPARE(loaded[7]->as<SeriesSet>().series[0].name, "b");
    }

    void snapshotsOfRunningWindowsAreNotOffered()
    {
        const QString folder = m_scratch->path("recovery");
        {
            Recovery first(folder);
            Recovery second(folder);
            first.keep(arbitraryContents(1).project, {});
            second.keep(arbitraryContents(2).project, {});
            QVERIFY(first.orphans().empty());
            second.discard();
            QCOMPARE(QDir(folder).entryList({"*.unsaved"}).size(), 1);
        }
        QVERIFY(QDir(folder).isEmpty());
    }

    void restoresEditsOverTheSavedFile()
    {
        const QString folder = m_scratch->path("recovery");
        auto [file, contents] = openedNoise();
        contents.project.traces.push_back(arbitraryTrace(1));
        addScenario(contents.project, {{"name", "unsaved"}});
        leaveOrphan(folder, contents.project, file);

        Recovery recovery(folder);
        const std::vector<Recovery::Orphan> orphans = recovery.orphans();
        QCOMPARE(orphans.size(), 1);
        QCOMPARE(orphans[0].projectPath, m_path);
        QVERIFY(QFileInfo(orphans[0].snapshot).size() < QFileInfo(m_path).size() / 8);

        ProjectFile::Edits edits = recovery.restore(orphans[0]);
        QVERIFY(errorOf([&] { Recovery(folder).restore(orphans[0]); }).contains("Another window"));
        recovery.discard();
        QVERIFY(QDir(folder).isEmpty());
        edits.file->save(edits.contents);
        QCOMPARE(digestOfFile(m_path), digest(contents));
    }

    void restoredEditsDoNotOverwriteALaterSave()
    {
        const QString folder = m_scratch->path("recovery");
        auto [file, contents] = openedNoise();
        leaveOrphan(folder, contents.project, file);
        file.save(contents);

        Recovery recovery(folder);
        ProjectFile::Edits edits = recovery.restore(recovery.orphans().at(0));
        QVERIFY(errorOf([&] { edits.file->save(edits.contents); }).contains("Save As"));
        QCOMPARE(digest(edits.contents), digest(contents));
    }

    void restoresOrDiscardsAProjectThatWasNeverSaved()
    {
        const QString folder = m_scratch->path("recovery");
        const Project project = arbitraryContents(1).project;
        leaveOrphan(folder, project, {});
        leaveOrphan(folder, project, {});
        m_scratch->write("recovery/killed.unsaved-draft", "half a snapshot");

        Recovery recovery(folder);
        QCOMPARE(recovery.orphans().size(), 2);
        recovery.discard(recovery.orphans().at(0));
        QCOMPARE(QDir(folder).entryList(QDir::Files).size(), 1);
        const ProjectFile::Edits edits = recovery.restore(recovery.orphans().at(0));
        QVERIFY(!edits.file);
        QCOMPARE(digest(edits.contents), digest({project}));
    }
};

QTEST_GUILESS_MAIN(ProjectFileTest)
#include "project_file_test.moc"
