// Reading and saving among the paths of Windows, and files that another program holds open.

#include "core/base/files.h"
#include "tests/store/saved_project.h"

#include <QTest>

#include <qt_windows.h>

using namespace headroom;
using namespace headroom::test;

namespace {

const QByteArray table = "time_s,cpu\n0,1\n60,2\n";
const QString heldReason = "another program, such as Excel, has it open";

// Excel opens a file for writing, and shares only the reading of it.
std::shared_ptr<void> hold(const QString& path, DWORD shared)
{
    return {
        CreateFileW(qUtf16Printable(path), GENERIC_READ | GENERIC_WRITE, shared, nullptr, OPEN_EXISTING, 0, nullptr),
        CloseHandle};
}

QByteArray hashOfTrace(const QString& path)
{
    return importStoredTrace({path}, {}, {}).info.hash;
}

} // namespace

class WindowsFilesTest : public QObject {
    Q_OBJECT

    std::optional<SavedProject> m_saved;

private slots:
    void init() { m_saved.emplace("plan.headroom"); }

    void aHeldFileIsReadOrRefusedWithTheReason()
    {
        const QString path = m_saved->folder.write("load.csv", table);
        const QByteArray expected = hashOfTrace(path);
        auto holder = hold(path, FILE_SHARE_READ);
        QCOMPARE(hashOfTrace(path), expected);
        holder.reset();
        holder = hold(path, 0);
        QVERIFY(errorOf([&] { hashOfTrace(path); }).contains(heldReason));
        QVERIFY(errorOf([&] { readFile(path); }).contains(heldReason));
    }

    void aHeldExportStaysWhole()
    {
        const QString path = m_saved->folder.write("load.csv", table);
        const auto holder = hold(path, FILE_SHARE_READ);
        QVERIFY(errorOf([&] { writeFile(path, "new"); }).contains(heldReason));
        QCOMPARE(readFile(path), table);
        QCOMPARE(m_saved->filesLeft(), QStringList({"load.csv", "plan.headroom"}));
    }

    void aHeldProjectStaysWhole()
    {
        ProjectFile file(m_saved->path);
        file.open();
        for (const DWORD shared : {FILE_SHARE_READ, 0}) {
            auto holder = hold(m_saved->path, shared);
            for (ProjectFile target : {file, ProjectFile(m_saved->path)}) {
                const QString error = errorOf([&] { target.save(arbitraryContents(2)); });
                QVERIFY2(error.contains(heldReason), qPrintable(error));
            }
            holder.reset();
            QCOMPARE(digestOfFile(m_saved->path), digest(m_saved->contents));
            QCOMPARE(m_saved->filesLeft(), QStringList{"plan.headroom"});
        }
        file.save(arbitraryContents(2));
        QCOMPARE(digestOfFile(m_saved->path), digest(arbitraryContents(2)));
    }

    void aSignThatNoNameMayHaveIsNamed()
    {
        QVERIFY(errorOf([&] {
                    saveAs(m_saved->folder.path("why?.headroom"), m_saved->contents);
                }).contains("does not allow ?"));
    }

    void aPathThatWasPastedIntoJsonGetsAdvice()
    {
        QVERIFY(errorOf([] { readFile("D:\temp\new.csv"); }).contains("write / for each"));
    }

    void aMessageEndsInOneFullStop()
    {
        const QString error = errorOf([&] { readFile(m_saved->folder.path("absent")); });
        QVERIFY2(error.endsWith('.') && !error.endsWith(".."), qPrintable(error));
    }

    void aFileThatIsNamedInTwoCasesIsReadOnce()
    {
        const QString path = m_saved->folder.write("load.csv", table);
        QCOMPARE(importStoredTrace({path, m_saved->folder.path("LOAD.CSV")}, {}, {}).info.hash, hashOfTrace(path));
    }

    void aPathMayHaveBackslashesSpacesAndAnyScript()
    {
        const QString path =
            m_saved->folder.write("\u8a08\u753b 2027/\u041d\u0430\u0433\u0440\u0443\u0437\u043a\u0430.csv", table);
        const StoredTrace trace = importStoredTrace({QDir::toNativeSeparators(path)}, {}, {});
        QCOMPARE(trace.name, QFileInfo(path).baseName());
        const QString project = QDir::toNativeSeparators(path + ".headroom");
        saveAs(project, m_saved->contents);
        saveAs(project, {{.traces = {trace}}});
        QCOMPARE(digestOfFile(project), digest({{.traces = {trace}}}));
    }
};

QTEST_GUILESS_MAIN(WindowsFilesTest)
#include "files_windows_test.moc"
