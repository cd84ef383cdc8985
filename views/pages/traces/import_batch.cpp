#include "views/pages/traces/import_batch.h"

#include "core/base/parallel.h"
#include "core/study/trace_report.h"
#include "core/trace/import.h"
#include "views/pages/traces/trace_edits.h"

namespace headroom {
namespace {

// Equal for files that one recipe suits. Wide series files differ in their columns and still belong together.
QStringList likeness(const ImportPreview& preview)
{
    QStringList traits{preview.kind ? kindName(*preview.kind) : QString(), preview.format};
    if (preview.kind != TraceKind::Series) {
        for (const PreviewColumn& column : preview.columns)
            traits << column.name;
    }
    return traits;
}

// A file's own name, or for several, their folder's.
QString batchName(const QStringList& paths)
{
    const QFileInfo first(QDir::cleanPath(QFileInfo(paths.front()).absoluteFilePath()));
    const QString name = paths.size() > 1 ? first.dir().dirName() : first.isDir() ? first.fileName() : first.baseName();
    return name.isEmpty() ? tr("trace") : name;
}

} // namespace

std::vector<ImportBatch> batchesOf(const QStringList& paths, QStringList taken, const Progress& progress)
{
    std::vector<QStringList> traits(paths.size());
    if (paths.size() > 1) {
        const auto look = [&](std::size_t at) {
            traits[at] = likeness(previewImport(paths[static_cast<qsizetype>(at)], {}));
        };
        parallelFor(traits.size(), look, progress);
    }
    std::vector<ImportBatch> batches;
    QHash<QStringList, std::size_t> batchOf;
    for (qsizetype at = 0; at < paths.size(); ++at) {
        if (!batchOf.contains(traits[at])) {
            batchOf[traits[at]] = batches.size();
            batches.emplace_back();
        }
        batches[batchOf[traits[at]]].paths << paths[at];
    }
    for (ImportBatch& batch : batches)
        taken << (batch.name = unusedName(batchName(batch.paths), taken));
    return batches;
}

std::vector<ImportedTrace> readBatches(const std::vector<ImportBatch>& batches, const Progress& progress)
{
    std::vector<ImportedTrace> imported;
    const double share = 1.0 / static_cast<double>(batches.size());
    for (const ImportBatch& batch : batches) {
        const double from = share * static_cast<double>(imported.size());
        const Progress part = progress.part(from, from + share, batch.name);
        StoredTrace trace = importStoredTrace(batch.paths, batch.recipe, part.part(0, 0.9));
        if (!batch.name.isEmpty())
            trace.name = batch.name;
        const TracePtr data = trace.data.loadWithout(batch.recipe.exclude, part.silent());
        imported.push_back({std::move(trace), batch.replaces, inspectTrace(*data, part.part(0.9, 1))});
    }
    return imported;
}

void commitImport(Project& project, ImportedTrace& imported, const std::optional<TraceUse>& use)
{
    StoredTrace& trace = imported.trace;
    if (imported.replaces.isEmpty()) {
        trace.name = addTrace(project, trace);
    } else {
        imported.quality.risks << replaceTrace(project, imported.replaces, trace);
        if (trace.name != imported.replaces)
            renameTrace(project, imported.replaces, trace.name);
    }
    imported.quality.title = trace.name;
    for (StoredScenario& scenario : project.scenarios) {
        if (use && scenario.id == use->scenarioId)
            useTrace(scenario.json, trace.name, *trace.data.loadWithout(trace.recipe.exclude), use->sloMs);
    }
}

} // namespace headroom
