#pragma once

#include "core/store/project.h"

#include <QSet>

namespace headroom {

namespace store {
class Database;
struct Manifest;
} // namespace store

// A .headroom file, and what it held when it was last opened or saved. Copies are cheap. Use one from one thread at a
// time; its traces load from any thread.
class ProjectFile {
public:
    struct Contents {
        Project project;
        Results results;
        QStringList notices; // from opening, such as that a damaged result was left out
    };
    struct Edits;

    explicit ProjectFile(QString path);

    const QString& path() const { return m_path; }

    // Reads everything but the traces' data. A foreign, damaged or newer file throws, and is left untouched.
    Contents open(const Progress& progress = {});

    // All or nothing. After open() or save(), it throws if someone else has saved since; before either, it replaces
    // whatever is at the path.
    void save(const Contents& contents, const Progress& progress = {});

    // For Recovery: saves a project less the traces that `base` holds, and reads that back.
    void saveEdits(const Project& project, const std::optional<ProjectFile>& base, const Progress& progress);
    Edits openEdits(const Progress& progress);

private:
    bool holds(const StoredTrace& trace) const { return m_handles.contains(trace.data.id()); }
    store::Manifest openManifest(store::Database& database, const Progress& progress);
    void write(const store::Manifest& manifest, std::vector<StoredTrace> traces, const Results& results,
               const Progress& progress);

    QString m_path;
    QString m_revision;      // empty before the first open or save
    QSet<quint64> m_handles; // of the traces whose data it holds
    Results m_results;
};

struct ProjectFile::Edits {
    Contents contents;
    // As it was when the edits were made, so that it refuses to save over a later save. None if there was no file yet.
    std::optional<ProjectFile> file;
};

} // namespace headroom
