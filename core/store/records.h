#pragma once

#include "core/store/database.h"
#include "core/store/project.h"

// What a project file holds, and under which keys.
namespace headroom::store {

struct ResultName {
    int scenario = 0;
    QString study;
};

// The saved file that a recovery snapshot builds on.
struct BaseFile {
    QString path;
    QString revision;
};

// Everything but the traces' data and the results themselves.
struct Manifest {
    std::vector<StoredTrace> traces;
    std::vector<StoredScenario> scenarios;
    std::vector<ResultName> results;
    std::optional<BaseFile> base;
};

inline const QString manifestKey = "manifest";
inline const QString revisionKey = "revision"; // plain text that every save makes anew

inline QString traceKey(const TraceInfo& info)
{
    return "trace/" + info.hash;
}

inline QString resultKey(const ResultName& name)
{
    return QString("result/%1/%2").arg(QString::number(name.scenario), name.study);
}

void writeManifest(Database& database, const Manifest& manifest, const Progress& progress);
// The traces' handles are left empty.
Manifest readManifest(Database& database, const Progress& progress);

// Traces with one hash share their data, so `info` is not part of it.
void writeTraceData(Database& database, const TraceInfo& info, const Trace& trace, const Progress& progress);
Trace readTraceData(Database& database, const TraceInfo& info, const Progress& progress);

void writeResult(Database& database, const ResultName& name, const StoredResult& result, const Progress& progress);
StoredResult readResult(Database& database, const ResultName& name, const Progress& progress);

} // namespace headroom::store
