#include "core/base/files.h"
#include "tests/support/files.h"

#include <QDirIterator>
#include <QRegularExpression>
#include <QTest>

using namespace headroom;

namespace {

const QStringList topFolders{"core", "views", "app"};

// For each library, those that its declaration lets it use, directly or through others.
QMap<QString, QStringList> allowedLibraries()
{
    static const QRegularExpression declaration(R"(headroom_library\((\w+)(?: WIDGETS)?(?: USES ([a-z ]+))?)");
    QMap<QString, QStringList> allowed;
    for (const QString& top : topFolders) {
        for (const QRegularExpressionMatch& match :
             declaration.globalMatch(QString(readFile(test::sourcePath(top + "/CMakeLists.txt"))))) {
            QStringList reached{match.captured(1)};
            for (const QString& used : match.captured(2).split(' ', Qt::SkipEmptyParts))
                reached += allowed.value(used);
            allowed[match.captured(1)] = reached;
        }
    }
    return allowed;
}

} // namespace

class LayoutTest : public QObject {
    Q_OBJECT

private slots:
    // Linking alone would let a part use another's types and inline functions.
    void includesFollowTheDeclaredDependencies()
    {
        static const QRegularExpression include(R"(#include .(?:core|views|app|tests)/(\w+)/)");
        const QMap<QString, QStringList> allowed = allowedLibraries();
        const QDir root(test::sourcePath({}));
        int checked = 0;
        for (const QString& top : topFolders) {
            for (QDirIterator files(root.filePath(top), {"*.h", "*.cpp"}, QDir::Files, QDirIterator::Subdirectories);
                 files.hasNext();) {
                const QString path = root.relativeFilePath(files.next());
                for (const QRegularExpressionMatch& match : include.globalMatch(QString(readFile(files.filePath())))) {
                    QVERIFY2(allowed.value(path.section('/', 1, 1)).contains(match.captured(1)),
                             qPrintable(path + " uses " + match.captured(1)));
                    ++checked;
                }
            }
        }
        QVERIFY(checked > 100);
    }
};

QTEST_GUILESS_MAIN(LayoutTest)
#include "layout_test.moc"
