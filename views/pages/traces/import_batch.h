#pragma once

#include "core/store/project.h"

namespace headroom {

// Files that are read by one recipe into one trace.
struct ImportBatch {
    QString name;
    QStringList paths;
    ReadOptions recipe;
    QString replaces; // the trace that it takes the place of, if any
};

// One batch for each group of paths that look alike. Their names are free among `taken`.
std::vector<ImportBatch> batchesOf(const QStringList& paths, QStringList taken, const Progress& progress);

struct ImportedTrace {
    StoredTrace trace;
    QString replaces;
    Report quality;
};

std::vector<ImportedTrace> readBatches(const std::vector<ImportBatch>& batches, const Progress& progress);

// Where imported traces are put to use.
struct TraceUse {
    int scenarioId = 0;
    double sloMs = 0;
};

// Adds the trace to the project, or replaces one. Its name and notices are brought up to date.
void commitImport(Project& project, ImportedTrace& imported, const std::optional<TraceUse>& use);

} // namespace headroom
