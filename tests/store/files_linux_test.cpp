// Saving among the limits, permissions and links of Linux.

#include "core/base/files.h"
#include "tests/store/saved_project.h"

#include <QProcess>
#include <QTest>

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

using namespace headroom;
using namespace headroom::test;

namespace {

// Runs in a child, and prints the message of a save that must fail.
void saveUnder(const QString& fault, const QString& path, bool anew)
{
    ProjectFile file(path);
    ProjectFile::Contents contents = file.open();
    contents.project.traces = {noiseTrace("large", 400'000, 1)};
    constexpr uid_t nobody = 65534;
    if (fault == "read-only" && geteuid() == 0 && setuid(nobody) != 0)
        return;
    if (const rlimit limit{fault.toULong(), fault.toULong()}; fault != "read-only") {
        std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &limit);
    }
    std::cout << errorOf([&] { (anew ? file = ProjectFile(path) : file).save(contents); }).toStdString() << std::flush;
}

} // namespace

class LinuxFilesTest : public QObject {
    Q_OBJECT

    std::optional<SavedProject> m_saved;

private slots:
    void init() { m_saved.emplace("plan?.headroom"); }

    void failedSaveChangesNothing_data()
    {
        QTest::addColumn<QString>("fault"); // or the size that no file may grow beyond
        QTest::addColumn<bool>("anew");
        for (const char* fault : {"0", "4000", "100000", "1000000", "2500000", "read-only"})
            for (const bool anew : {false, true})
                QTest::addRow("%s, %s", fault, anew ? "Save As" : "Save") << fault << anew;
    }

    void failedSaveChangesNothing()
    {
        QFETCH(QString, fault);
        QFETCH(bool, anew);
        const QFile::Permissions writable = QFile::permissions(m_saved->folder.path());
        if (fault == "read-only") {
            QFile::setPermissions(m_saved->path,
                                  QFile::permissions(m_saved->path) | QFile::ReadOther | QFile::WriteOther);
            QFile::setPermissions(m_saved->folder.path(),
                                  QFile::ReadOwner | QFile::ExeOwner | QFile::ReadOther | QFile::ExeOther);
        }
        QProcess child;
        child.start(QCoreApplication::applicationFilePath(),
                    {"--fault", fault, m_saved->path, anew ? "anew" : "in place"});
        QVERIFY(child.waitForFinished(120'000));
        QFile::setPermissions(m_saved->folder.path(), writable);

        const QString cause =
            fault == "read-only" ? "you lack permission to write in its folder" : "the disk is full or failed";
        QCOMPARE(QString(child.readAllStandardOutput()), QString("Cannot save %1: %2.").arg(m_saved->path, cause));
        QCOMPARE(digestOfFile(m_saved->path), digest(m_saved->contents));
        QCOMPARE(m_saved->filesLeft(), QStringList{"plan?.headroom"});
    }

    void aPathOfWindowsGetsAdvice()
    {
        QVERIFY(errorOf([] { readFile("exports\\vms.csv"); }).contains("Write / between folders"));
    }

    void replacingKeepsLinksAndPermissions()
    {
        QFile::setPermissions(m_saved->path, QFile::ReadOwner | QFile::WriteOwner);
        const QString link = m_saved->folder.path("link.headroom");
        QVERIFY(QFile::link(m_saved->path, link));
        saveAs(link, arbitraryContents(2));
        QVERIFY(QFileInfo(link).isSymLink());
        QCOMPARE(digestOfFile(m_saved->path), digest(arbitraryContents(2)));
        QVERIFY(!QFile::permissions(m_saved->path).testFlag(QFile::ReadOther));
    }
};

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    const QStringList arguments = QCoreApplication::arguments();
    if (arguments.value(1) == "--fault") {
        saveUnder(arguments[2], arguments[3], arguments[4] == "anew");
        return 0;
    }
    LinuxFilesTest test;
    return QTest::qExec(&test, argc, argv);
}

#include "files_linux_test.moc"
