#pragma once

#include "core/store/project.h"

namespace headroom {

// A .headroom file. Use one from one thread at a time; its traces load from any thread.
class ProjectFile {
public:
    struct Contents {
        Project project;
        Results results;
    };

    explicit ProjectFile(QString path);

    const QString& path() const { return m_path; }

    // Reads everything but the traces' data. A foreign, damaged or newer file throws, and is left untouched.
    Contents open(const Progress& progress = {});

    // All or nothing. After open() or save(), it throws if someone else has saved since; before either, it replaces
    // whatever is at the path.
    void save(const Contents& contents, const Progress& progress = {});

private:
    QString m_path;
};

} // namespace headroom
