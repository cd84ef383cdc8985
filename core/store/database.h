#pragma once

#include "core/base/progress.h"

#include <QVariant>

#include <memory>

class QSqlQuery;

namespace headroom::store {

constexpr qsizetype mostChunkBytes = 2 << 20;

// As write() stores bytes.
QByteArray compressChunk(const QByteArray& bytes);

// One transaction on a project's SQLite file, which holds numbered, compressed and checksummed chunks under keys.
// It belongs to the thread that made it. Unless it is committed, it leaves the file as it was.
class Database {
public:
    enum class Mode { Read, Update, Create };

    // Throws unless the file is a project that this release can read. Messages call the file `shownPath`.
    Database(const QString& path, Mode mode, const Progress& progress, const QString& shownPath = {});

    QStringList keys();
    QByteArray read(const QString& key, qint64 part);
    void write(const QString& key, qint64 part, QByteArrayView bytes);
    void remove(const QString& key);
    void commit();

    Error damaged() const;

private:
    struct Connection {
        explicit Connection(const QString& path);
        Connection(const Connection&) = delete;
        ~Connection();

        QString name;
    };

    // Waits while another connection has the file locked.
    QSqlQuery run(const QString& statement, const QVariantList& values = {});
    int pragma(const QString& name);
    int checkedVersion();
    void migrate(int fromVersion);
    Error failure(int sqliteCode, const QString& sqliteText) const;

    QString m_shownPath;
    Mode m_mode;
    Progress m_progress;
    Connection m_connection;
};

} // namespace headroom::store
