#include "core/base/files.h"
#include "core/base/random.h"
#include "core/store/recovery.h"
#include "tests/store/saved_project.h"

#include <QProcess>
#include <QTest>
#include <QtEndian>

#include <iostream>
#include <thread>

using namespace headroom;
using namespace headroom::test;

namespace {

constexpr int pageBytes = 2048;

// The state after `step` saves: one trace that never changes, one read from a file for this step, and a result.
ProjectFile::Contents contentsAt(int step, const StoredTrace& lasting, const QDir& folder)
{
    ProjectFile::Contents contents = arbitraryContents(step);
    contents.project.scenarios[0].json["step"] = step;
    contents.project.traces = {lasting, importStoredTrace({folder.filePath(QString("%1.csv").arg(step % 2))}, {}, {})};
    return contents;
}

int stepOf(const Project& project)
{
    return project.scenarios.at(0).json["step"].toInt();
}

// Runs in a child until it is killed, and prints each step once it is saved.
[[noreturn]] void importAndSaveForever(const QString& path)
{
    const QDir folder = QFileInfo(path).dir();
    Recovery recovery(folder.filePath("recovery"));
    ProjectFile file(path);
    const Project opened = file.open().project;
    for (int step = stepOf(opened) + 1;; ++step) {
        const ProjectFile::Contents contents = contentsAt(step, opened.traces[0], folder);
        recovery.keep(contents.project, file);
        if (step % 3 == 0)
            file = ProjectFile(path); // as Save As does
        file.save(contents);
        std::cout << step << '\n' << std::flush;
    }
}

// A progress that cancels at its first report from `done` on.
Progress cancellingAt(double done)
{
    const std::stop_source stop;
    return {stop.get_token(), [=](double reported, const QString&) {
                if (reported >= done)
                    stop.request_stop();
            }};
}

} // namespace

class ProjectFaultsTest : public QObject {
    Q_OBJECT

    std::optional<SavedProject> m_saved;

private slots:
    void init() { m_saved.emplace("plan.headroom"); }

    void survivesKills()
    {
        Random random(1);
        for (const char* name : {"0.csv", "1.csv"}) {
            QByteArray text = "time_s,size,op\n";
            for (int row = 0; row < 4000; ++row)
                text += QByteArray::number(row) + ',' + QByteArray::number(random.next() >> 40) + ",read\n";
            m_saved->folder.write(name, text);
        }
        const QDir folder(m_saved->folder.path());
        const StoredTrace lasting = m_saved->contents.project.traces.back();
        saveAs(m_saved->path, contentsAt(0, lasting, folder));

        int halfDone = 0;
        for (int kill = 0; kill < 200; ++kill) {
            QProcess child;
            child.start(QCoreApplication::applicationFilePath(), {"--forever", m_saved->path});
            QVERIFY(child.waitForStarted());
            const auto started = std::chrono::steady_clock::now();
            QVERIFY2(child.waitForReadyRead(120'000), child.readAllStandardError());
            std::this_thread::sleep_for((std::chrono::steady_clock::now() - started) * random.uniform(0, 0.7));
            child.kill();
            QVERIFY(child.waitForFinished());
            halfDone += QFile::exists(m_saved->path + "-journal") || QFile::exists(m_saved->path + "-draft") ? 1 : 0;

            const int confirmed = child.readAllStandardOutput().trimmed().split('\n').last().toInt();
            const ProjectFile::Contents found = ProjectFile(m_saved->path).open();
            const int step = stepOf(found.project);
            QVERIFY(step == confirmed || step == confirmed + 1);
            QCOMPARE(digest(found), digest(contentsAt(step, lasting, folder)));

            Recovery recovery(folder.filePath("recovery"));
            const std::vector<Recovery::Orphan> orphans = recovery.orphans();
            QCOMPARE(orphans.size(), 1);
            const Project unsaved = recovery.restore(orphans[0]).contents.project;
            QVERIFY(stepOf(unsaved) == step || stepOf(unsaved) == step + 1);
            QCOMPARE(digest({unsaved}), digest({contentsAt(stepOf(unsaved), lasting, folder).project}));
        }
        qInfo("%d kills left a save half done.", halfDone);
        QVERIFY(halfDone > 0);
        saveAs(m_saved->path, m_saved->contents);
        QCOMPARE(m_saved->filesLeft(), QStringList({"0.csv", "1.csv", "plan.headroom"}));
    }

    void refusesUntouched_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("message");
        const Scratch scratch;
        saveAs(scratch.path("whole"), {{.traces = {noiseTrace("noise", 5000, 1)}}});
        const QByteArray whole = readFile(scratch.path("whole"));
        // Where SQLite's file header keeps these two numbers.
        constexpr int userVersionAt = 60;
        constexpr int applicationIdAt = 68;
        const auto patched = [&](int offset, qint32 number) {
            QByteArray bytes = whole;
            qToBigEndian(number, bytes.data() + offset);
            return bytes;
        };
        QTest::newRow("empty") << QByteArray() << "is not a Headroom project";
        QTest::newRow("text") << QByteArray("time,size\n").repeated(100) << "is not a Headroom project";
        QTest::newRow("another program's database") << patched(applicationIdAt, 0) << "is not a Headroom project";
        QTest::newRow("newer") << patched(userVersionAt, 1000) << "was saved by a newer version";
        QTest::newRow("only a header") << whole.first(100) << "is damaged or incomplete";
        QTest::newRow("half") << whole.first(whole.size() / 2) << "is damaged or incomplete";
        QTest::newRow("without its last page") << whole.chopped(pageBytes) << "is damaged or incomplete";
    }

    void refusesUntouched()
    {
        QFETCH(QByteArray, content);
        QFETCH(QString, message);
        ProjectFile openBefore(m_saved->path);
        openBefore.open();
        writeFile(m_saved->path, content);
        const QString error = errorOf([&] { ProjectFile(m_saved->path).open(); });
        QVERIFY2(error.startsWith(m_saved->path + ' ' + message), qPrintable(error));
        QCOMPARE(errorOf([&] { openBefore.save(m_saved->contents); }), error);
        QCOMPARE(readFile(m_saved->path), content);
        QCOMPARE(m_saved->filesLeft(), QStringList{"plan.headroom"});

        saveAs(m_saved->path, m_saved->contents);
        QCOMPARE(digestOfFile(m_saved->path), digest(m_saved->contents));
    }

    void namesWhatIsMissing()
    {
        QVERIFY(errorOf([&] { ProjectFile(m_saved->folder.path("other")).open(); }).contains("no such file"));
        QVERIFY(errorOf([&] {
                    saveAs(m_saved->folder.path("no/plan"), m_saved->contents);
                }).contains("folder does not exist"));
        QVERIFY(errorOf([&] { saveAs(m_saved->folder.path(), m_saved->contents); }).contains("not a regular file"));
        QCOMPARE(m_saved->filesLeft(), QStringList{"plan.headroom"});
    }

    void damageNeverGivesWrongData()
    {
        const QByteArray whole = readFile(m_saved->path);
        const QByteArray expected = digest(m_saved->contents);
        Random random(1);
        int noticed = 0;
        for (int trial = 0; trial < 600; ++trial) {
            QByteArray bytes = whole;
            // A third of the flips hit the start of a page and a third its end, where SQLite keeps its own structure.
            const std::size_t page = random.below(bytes.size() / pageBytes) * pageBytes;
            const std::array within{random.below(pageBytes), random.below(100), pageBytes - 1 - random.below(300)};
            bytes.data()[page + within[trial % 3]] ^= static_cast<char>(1 << random.below(8));
            QFile file(m_saved->folder.path(QString::number(trial)));
            QVERIFY(file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size());
            file.close();

            bool sound = false;
            const QString error = errorOf([&] {
                const ProjectFile::Contents found = ProjectFile(file.fileName()).open();
                if (!found.notices.isEmpty())
                    throw Error(found.notices.first());
                sound = digest(found) == expected;
            });
            QVERIFY2(sound || error.contains(file.fileName()), qPrintable(error));
            noticed += sound ? 0 : 1;
            file.remove();
        }
        QVERIFY(noticed > 100);
    }

    void readingTheSourceAgainMendsADamagedTrace()
    {
        saveAs(m_saved->path, {{.traces = {noiseTrace("noise", 50'000, 1)}}});
        QByteArray bytes = readFile(m_saved->path);
        writeFile(m_saved->path, bytes.replace(bytes.size() / 2 / pageBytes * pageBytes + 100, 6, "damage"));

        ProjectFile file(m_saved->path);
        ProjectFile::Contents contents = file.open();
        QVERIFY(errorOf([&] { contents.project.traces[0].data.load(); }).contains("\"noise\" cannot be read"));
        contents.project.traces[0] = noiseTrace("noise", 50'000, 1);
        file.save(contents);
        QCOMPARE(digestOfFile(m_saved->path), digest(contents));
    }

    void secondWindowCannotOverwriteTheFirst()
    {
        ProjectFile first(m_saved->path);
        ProjectFile second(m_saved->path);
        first.open();
        const ProjectFile::Contents ofSecond = second.open();
        first.save(arbitraryContents(2));
        QVERIFY(errorOf([&] { second.save(ofSecond); }).contains("has been saved from another window"));
        QCOMPARE(digestOfFile(m_saved->path), digest(arbitraryContents(2)));

        saveAs(m_saved->folder.path("second.headroom"), ofSecond);
        QCOMPARE(digestOfFile(m_saved->folder.path("second.headroom")), digest(m_saved->contents));
    }

    void cancelChangesNothing()
    {
        ProjectFile file(m_saved->path);
        QVERIFY_THROWS_EXCEPTION(Cancelled, file.open(cancellingAt(0)));
        const ProjectFile::Contents opened = file.open();
        QVERIFY_THROWS_EXCEPTION(Cancelled, loadAllTraces(opened.project, cancellingAt(0)));
        for (const double done : {0.0, 0.3, 0.9}) {
            QVERIFY_THROWS_EXCEPTION(Cancelled, file.save(arbitraryContents(2), cancellingAt(done)));
            QVERIFY_THROWS_EXCEPTION(Cancelled,
                                     ProjectFile(m_saved->path).save(arbitraryContents(2), cancellingAt(done)));
            QCOMPARE(digestOfFile(m_saved->path), digest(m_saved->contents));
            QCOMPARE(m_saved->filesLeft(), QStringList{"plan.headroom"});
        }
        QCOMPARE(digest(opened), digest(m_saved->contents));
        file.save(arbitraryContents(2));
        QCOMPARE(digestOfFile(m_saved->path), digest(arbitraryContents(2)));
    }
};

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    const QStringList arguments = QCoreApplication::arguments();
    if (arguments.value(1) == "--forever")
        importAndSaveForever(arguments[2]);
    ProjectFaultsTest test;
    return QTest::qExec(&test, argc, argv);
}

#include "project_faults_test.moc"
