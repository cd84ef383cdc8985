#pragma once

#include "tests/store/projects.h"
#include "tests/support/files.h"

namespace headroom::test {

// A project that is saved alone in a new folder.
struct SavedProject {
    explicit SavedProject(const QString& name) : path(folder.path(name))
    {
        contents.project.traces.push_back(noiseTrace("noise", 5000, 1));
        saveAs(path, contents);
    }

    QStringList filesLeft() const { return QDir(folder.path()).entryList(QDir::Files); }

    Scratch folder;
    QString path;
    ProjectFile::Contents contents = arbitraryContents(1);
};

} // namespace headroom::test
