#pragma once

#include "core/trace/input/archive.h"

#include <QSet>

#include <deque>

namespace headroom::reading {

struct InputFile {
    SourcePtr bytes; // decompressed, and readable until the next file is asked for
    QString label;   // a short name without extensions, unique in the walk
};

// Visits the files under some paths, through folders, compression and archives, in the same order each time.
class FileWalk {
public:
    FileWalk(const QStringList& paths, Progress progress);

    std::optional<InputFile> next();
    // The files on disk that have not been opened yet.
    QStringList waitingPaths() const;

    // How much of the bytes on disk has been read, from 0 to 1.
    double share() const;
    // Whether anything but a single plain or compressed file was given.
    bool hasSeveralFiles() const { return m_severalFiles; }
    // A pipe among the paths, which a second walk would find empty.
    const QString& pipe() const { return m_pipe; }
    // Files of folders and archives that are, by their names, documents and no data.
    const QStringList& documents() const { return m_documents; }

private:
    struct Place {
        QString path;
        QString label;
        QString longLabel; // for when the label is taken
    };
    struct OpenArchive {
        std::shared_ptr<Archive> archive;
        QString label;
    };

    void addFolder(const QString& path);
    bool isWanted(const QString& relativePath);
    std::optional<InputFile> enter(SourcePtr bytes, const Place& place);

    Progress m_progress;
    std::deque<Place> m_waiting;
    std::vector<OpenArchive> m_archives;
    QSet<QString> m_labels;
    QStringList m_documents;
    QString m_pipe;
    qint64 m_bytesInAll = 0;
    qint64 m_bytesRead = 0;
    bool m_severalFiles = false;
};

// Whether the bytes are an xlsx workbook, which is a zip file that the walk does not enter.
bool isWorkbook(ByteSource& source);

} // namespace headroom::reading
