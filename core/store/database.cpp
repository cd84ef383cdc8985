#include "core/store/database.h"

#include "core/base/system.h"

#include <QDeadlineTimer>
#include <QFileInfo>
#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QUuid>

#include <zstd.h>

namespace headroom::store {
namespace {

constexpr int applicationId = 0x4864526d; // "HdRm"

// Opening never writes, so reading must go on understanding every released version. A save raises a file's.
constexpr int schemaVersion = 4;

// SQLite's primary result codes.
enum SqliteCode { Generic = 1, Busy = 5, ReadOnly = 8, Io = 10, Corrupt = 11, Full = 13, CannotOpen = 14, Alien = 26 };

constexpr std::chrono::minutes longestWait(1);

// A chunk ends in its own address, under its checksum, so that a damaged index cannot pass one off as another.
QByteArray chunkAddress(const QString& key, qint64 part)
{
    return '\n' + key.toUtf8() + '#' + QByteArray::number(part);
}

// Empty if the frame is damaged.
QByteArray expandChunk(const QByteArray& frame)
{
    const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (size > 2 * mostChunkBytes)
        return {};
    QByteArray bytes(size, Qt::Uninitialized);
    return ZSTD_decompress(bytes.data(), size, frame.data(), frame.size()) == size ? bytes : QByteArray();
}

} // namespace

QByteArray compressChunk(const QByteArray& bytes)
{
    thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    QByteArray frame(ZSTD_compressBound(bytes.size()), Qt::Uninitialized);
    const std::size_t size = ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size());
    if (ZSTD_isError(size))
        throw std::bad_alloc(); // there is room for any output, so nothing else can fail
    frame.resize(size);
    return frame;
}

Database::Connection::Connection(const QString& path) : name(QUuid::createUuid().toString())
{
    QSqlDatabase connection = QSqlDatabase::addDatabase("QSQLITE", name);
    connection.setDatabaseName(QFileInfo(path).absoluteFilePath());
    connection.setConnectOptions("QSQLITE_BUSY_TIMEOUT=40");
}

Database::Connection::~Connection()
{
    QSqlDatabase::removeDatabase(name);
}

Database::Database(const QString& path, Mode mode, const Progress& progress, const QString& shownPath)
    : m_shownPath(shownPath.isEmpty() ? path : shownPath), m_mode(mode), m_progress(progress), m_connection(path)
{
    if (mode != Mode::Create && !QFileInfo(path).isFile())
        throw Error(tr("Cannot open %1: there is no such file.").arg(m_shownPath));
    if (QSqlDatabase connection = QSqlDatabase::database(m_connection.name, false); !connection.open())
        throw failure(connection.lastError().nativeErrorCode().toInt(), connection.lastError().text());

    if (mode == Mode::Create) {
        run("PRAGMA page_size = 2048");
        run("PRAGMA auto_vacuum = FULL"); // the file shrinks when a trace is removed
    }
    run(mode == Mode::Read ? "BEGIN" : "BEGIN IMMEDIATE");
    const int version = mode == Mode::Create ? 0 : checkedVersion();
    if (mode != Mode::Read && version < schemaVersion)
        migrate(version);
}

int Database::checkedVersion()
{
    if (pragma("application_id") != applicationId)
        throw failure(Alien, {});
    const int version = pragma("user_version");
    if (version > schemaVersion)
        throw Error(tr("%1 was saved by a newer version of Headroom. Update Headroom to open it.").arg(m_shownPath));
    if (version < 1)
        throw damaged();
    return version;
}

void Database::migrate(int fromVersion)
{
    if (fromVersion == 0)
        run("CREATE TABLE chunk (key TEXT NOT NULL, part INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (key, "
            "part))");
    run(QString("PRAGMA application_id = %1").arg(applicationId));
    run(QString("PRAGMA user_version = %1").arg(schemaVersion));
}

int Database::pragma(const QString& name)
{
    QSqlQuery query = run("PRAGMA " + name);
    return query.next() ? query.value(0).toInt() : 0;
}

QStringList Database::keys()
{
    QStringList keys;
    for (QSqlQuery query = run("SELECT DISTINCT key FROM chunk"); query.next();)
        keys << query.value(0).toString();
    return keys;
}

QByteArray Database::read(const QString& key, qint64 part)
{
    QSqlQuery query = run("SELECT data FROM chunk WHERE key = ? AND part = ?", {key, part});
    QByteArray bytes = query.next() ? expandChunk(query.value(0).toByteArray()) : QByteArray();
    const QByteArray address = chunkAddress(key, part);
    if (!bytes.endsWith(address))
        throw damaged();
    bytes.chop(address.size());
    return bytes;
}

void Database::write(const QString& key, qint64 part, QByteArrayView bytes)
{
    run("INSERT INTO chunk VALUES (?, ?, ?)", {key, part, compressChunk(chunkAddress(key, part).prepend(bytes))});
}

void Database::remove(const QString& key)
{
    // A few at a time, so that Cancel is heard.
    const QString statement = "DELETE FROM chunk WHERE rowid IN (SELECT rowid FROM chunk WHERE key = ? LIMIT 16)";
    while (run(statement, {key}).numRowsAffected() > 0) {
    }
}

void Database::commit()
{
    run("COMMIT");
}

QSqlQuery Database::run(const QString& statement, const QVariantList& values)
{
    for (const QDeadlineTimer deadline(longestWait);;) {
        m_progress.check();
        QSqlQuery query(QSqlDatabase::database(m_connection.name, false));
        query.setForwardOnly(true);
        if (query.prepare(statement)) {
            for (const QVariant& value : values)
                query.addBindValue(value);
            if (query.exec())
                return query;
        }
        const int code = query.lastError().nativeErrorCode().toInt() & 0xff;
        if (code != Busy || deadline.hasExpired())
            throw failure(code, query.lastError().databaseText());
    }
}

Error Database::damaged() const
{
    return Error(tr("%1 is damaged or incomplete.").arg(m_shownPath));
}

Error Database::failure(int sqliteCode, const QString& sqliteText) const
{
    QString cause = sqliteText;
    switch (sqliteCode & 0xff) {
    case Alien:
        return Error(tr("%1 is not a Headroom project.").arg(m_shownPath));
    case Generic: // our statements are sound, so the schema is not
    case Corrupt:
        return damaged();
    case Busy:
        cause = tr("another program has it locked");
        break;
    case ReadOnly:
    case CannotOpen:
        cause = fileFailure(m_shownPath, tr("you lack permission for the file or its folder"));
        break;
    case Full:
    case Io:
        cause = m_mode == Mode::Read ? tr("the disk failed") : tr("the disk is full or failed");
        break;
    default:
        break;
    }
    return Error(
        (m_mode == Mode::Read ? tr("Cannot open %1: %2.") : tr("Cannot save %1: %2.")).arg(m_shownPath, cause));
}

} // namespace headroom::store
