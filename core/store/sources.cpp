// The functions of project.h that go between a project and the files that it came from.

#include "core/base/files.h"
#include "core/base/parallel.h"
#include "core/scenario/scenario_json.h"
#include "core/store/project.h"
#include "core/trace/import.h"

#include <QDir>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QSet>

#include <atomic>

namespace headroom {
namespace {

// Links among the folders are followed, so that ".." means what it should. The file may stay a link, such as "latest".
QString absoluteSource(const QString& path)
{
    const QFileInfo file(path);
    const QString folder = QFileInfo(file.path()).canonicalFilePath();
    return folder.isEmpty() ? file.absoluteFilePath() : QDir::cleanPath(QDir(folder).filePath(file.fileName()));
}

// "db" for "/data/db.csv.gz".
QString shortName(const QString& source)
{
    static const QRegularExpression endings(R"((?<=.)(\.[a-z]{2,7})?(\.(gz|zst|xz|bz2))?$)",
                                            QRegularExpression::CaseInsensitiveOption);
    const QFileInfo file(source);
    return file.isDir() ? file.fileName() : file.fileName().remove(endings);
}

// The distinct traces that scenario files name, before they are read.
class TraceList {
public:
    // Returns the trace's name.
    QString add(const QString& source, const ReadOptions& recipe)
    {
        std::vector<std::size_t>& ofSource = m_bySource[source];
        for (const std::size_t index : ofSource)
            if (m_traces[index].recipe == recipe)
                return m_traces[index].name;

        QString name = shortName(source);
        if (ofSource.empty() && m_names.contains(name))
            name = QFileInfo(source).dir().dirName() + '/' + name;
        if (m_names.contains(name))
            name = unusedName(name, m_names.values());
        m_names << name;
        ofSource.push_back(m_traces.size());
        m_traces.push_back({.name = name, .sourcePaths = {source}, .recipe = recipe});
        return name;
    }

    std::vector<StoredTrace> read(const Progress& progress) &&
    {
        std::vector<std::size_t> originals;
        for (std::size_t i = 0; i < m_traces.size(); ++i)
            if (originalOf(i) == i)
                originals.push_back(i);

        std::atomic<std::size_t> done = 0;
        const auto readOne = [&](std::size_t i) {
            StoredTrace& trace = m_traces[originals[i]];
            const Progress own = originals.size() == 1 ? progress : progress.silent();
            const StoredTrace read = importStoredTrace(trace.sourcePaths, trace.recipe, own);
            trace.info = read.info;
            trace.data = read.data;
            progress.report(static_cast<double>(++done) / originals.size());
        };
        parallelFor(originals.size(), readOne, progress.silent());

        for (std::size_t i = 0; i < m_traces.size(); ++i) {
            m_traces[i].info = m_traces[originalOf(i)].info;
            m_traces[i].data = m_traces[originalOf(i)].data;
        }
        return std::move(m_traces);
    }

private:
    // The first trace that differs from this one in nothing but its excluded ranges, and so has the same data.
    std::size_t originalOf(std::size_t index) const
    {
        ReadOptions recipe = m_traces[index].recipe;
        for (const std::size_t other : m_bySource[m_traces[index].sourcePaths.first()]) {
            recipe.exclude = m_traces[other].recipe.exclude;
            if (recipe == m_traces[other].recipe)
                return other;
        }
        return index;
    }

    std::vector<StoredTrace> m_traces;
    QHash<QString, std::vector<std::size_t>> m_bySource;
    QSet<QString> m_names;
};

QString onlySource(const StoredTrace& trace)
{
    if (trace.sourcePaths.size() > 1)
        throw Error(tr("The trace \"%1\" was imported from %2 paths, but a scenario file can name only one. "
                       "Put them in one folder and import that.")
                        .arg(trace.name, QString::number(trace.sourcePaths.size())));
    const QString source = trace.sourcePaths.value(0);
    if (!QFileInfo::exists(source))
        throw Error(tr("The source of the trace \"%1\" is no longer at %2, so a scenario file cannot name it. "
                       "Put it back, or share the project file, which holds the data.")
                        .arg(trace.name, source));
    return absoluteSource(source);
}

} // namespace

StoredTrace importStoredTrace(const QStringList& paths, const ReadOptions& recipe, const Progress& progress)
{
    const auto trace = std::make_shared<const Trace>(importTrace(paths, recipe, progress));
    StoredTrace stored{.recipe = recipe, .info = trace->info, .data = TraceHandle(trace)};
    for (const QString& path : paths)
        stored.sourcePaths << absoluteSource(path);
    stored.name = shortName(stored.sourcePaths.value(0));
    return stored;
}

Project importScenarioFiles(const QStringList& paths, const Progress& progress)
{
    Project project;
    TraceList traces;
    for (const QString& path : paths) {
        QJsonObject json = readScenarioFile(path);
        const QDir folder = QFileInfo(path).dir();
        visitTraces(json, [&](TraceRef& source) {
            progress.check();
            source = {.trace = traces.add(absoluteSource(folder.filePath(source.trace)), source.read)};
        });
        addScenario(project, json);
    }
    project.traces = std::move(traces).read(progress);
    return project;
}

void exportScenario(const Project& project, const QJsonObject& scenario, const QString& path)
{
    const QDir folder = QFileInfo(absoluteSource(path)).dir();
    QJsonObject json = scenario;
    visitTraces(json, [&](TraceRef& source) {
        const StoredTrace& trace = requireTrace(project, source.trace);
        const std::vector<Exclusion> ownRanges = source.read.exclude;
        source = {folder.relativeFilePath(onlySource(trace)), trace.recipe};
        source.read.exclude.insert(source.read.exclude.end(), ownRanges.begin(), ownRanges.end());
    });
    writeFile(path, QJsonDocument(json).toJson());
}

} // namespace headroom
