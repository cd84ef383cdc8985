#pragma once

#include "core/base/progress.h"

#include <QFile>

#include <memory>
#include <string>
#include <string_view>

namespace headroom::reading {

// Bytes that are read once, from start to end. Failures throw an Error that names the file.
class ByteSource {
public:
    explicit ByteSource(QString path) : m_path(std::move(path)) {}
    virtual ~ByteSource() = default;

    // For messages. Inside an archive it is the archive's path and then the entry's.
    const QString& path() const { return m_path; }

    // Gives fewer bytes than asked only at the end.
    std::size_t read(char* out, std::size_t count);
    // The next bytes, which stay unread. The view holds until the next call.
    std::string_view peek(std::size_t count);
    // Passes over bytes that were peeked at.
    void skip(std::size_t count) { m_aheadUsed += count; }
    // For documents that cannot be read piece by piece. Refuses one over 1 GiB.
    QByteArray readAll(const Progress& progress);

    // Moves as QIODevice::seek() does, where size() is not negative.
    void seek(qint64 position);
    virtual qint64 size() const { return -1; }

private:
    // At least one byte, or none at the end.
    virtual std::size_t produce(char* out, std::size_t most) = 0;
    virtual void moveTo(qint64 /*position*/) {}
    std::size_t produceFully(char* out, std::size_t count);

    QString m_path;
    std::string m_ahead;
    std::size_t m_aheadUsed = 0;
    bool m_ended = false;
};

using SourcePtr = std::shared_ptr<ByteSource>;

// Adds what it reads to `bytesRead`, which must outlive it.
SourcePtr openFile(const QString& path, qint64& bytesRead);
SourcePtr openMemory(const QString& path, QByteArray content);

} // namespace headroom::reading
