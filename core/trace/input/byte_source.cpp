#include "core/trace/input/byte_source.h"

#include "core/base/error.h"
#include "core/base/system.h"

#include <QBuffer>

#include <algorithm>

namespace headroom::reading {
namespace {

class DeviceSource : public ByteSource {
public:
    DeviceSource(const QString& path, std::unique_ptr<QIODevice> device, qint64* bytesRead)
        : ByteSource(path), m_device(std::move(device)), m_bytesRead(bytesRead)
    {
        if (!m_device->open(QIODevice::ReadOnly | QIODevice::Unbuffered))
            fail();
    }

    qint64 size() const override { return m_device->isSequential() ? -1 : m_device->size(); }

private:
    std::size_t produce(char* out, std::size_t most) override
    {
        const qint64 count = m_device->read(out, static_cast<qint64>(most));
        if (count < 0)
            fail();
        if (m_bytesRead)
            *m_bytesRead += count;
        return count;
    }

    void moveTo(qint64 position) override { m_device->seek(position); }

    [[noreturn]] void fail() const
    {
        const QString reported = m_device->errorString();
        m_device->close(); // or it would seem that another program has the file open
        throw Error(tr("Cannot read %1: %2.").arg(path(), fileFailure(path(), reported)));
    }

    std::unique_ptr<QIODevice> m_device;
    qint64* m_bytesRead;
};

} // namespace

std::size_t ByteSource::produceFully(char* out, std::size_t count)
{
    std::size_t done = 0;
    while (done < count && !m_ended) {
        const std::size_t more = produce(out + done, count - done);
        m_ended = more == 0;
        done += more;
    }
    return done;
}

std::size_t ByteSource::read(char* out, std::size_t count)
{
    const std::size_t ahead = m_ahead.copy(out, count, m_aheadUsed);
    m_aheadUsed += ahead;
    return ahead + produceFully(out + ahead, count - ahead);
}

std::string_view ByteSource::peek(std::size_t count)
{
    m_ahead.erase(0, std::exchange(m_aheadUsed, 0));
    // In steps, so that a small file costs little however much is asked for.
    while (m_ahead.size() < count && !m_ended) {
        const std::size_t held = m_ahead.size();
        m_ahead.resize(std::min(count, 4 * held + 4096));
        m_ahead.resize(held + produceFully(m_ahead.data() + held, m_ahead.size() - held));
    }
    return std::string_view(m_ahead).substr(0, count);
}

QByteArray ByteSource::readAll(const Progress& progress)
{
    constexpr qsizetype mostBytes = 1 << 30;
    constexpr qsizetype mostAtOnce = 1 << 20;
    QByteArray content;
    qsizetype held = 0;
    while (held == content.size()) {
        progress.check();
        if (held > mostBytes)
            throw Error(tr("%1 is over 1 GiB, the limit for its format. Split it, or save it as CSV.").arg(m_path));
        content.resize(held + std::min(held + 65536, mostAtOnce));
        held += static_cast<qsizetype>(read(content.data() + held, content.size() - held));
    }
    content.truncate(held);
    return content;
}

void ByteSource::seek(qint64 position)
{
    m_ahead.clear();
    m_aheadUsed = 0;
    m_ended = false;
    moveTo(position);
}

SourcePtr openFile(const QString& path, qint64& bytesRead)
{
    return std::make_shared<DeviceSource>(path, std::make_unique<QFile>(path), &bytesRead);
}

SourcePtr openMemory(const QString& path, QByteArray content)
{
    auto buffer = std::make_unique<QBuffer>();
    buffer->buffer() = std::move(content);
    return std::make_shared<DeviceSource>(path, std::move(buffer), nullptr);
}

} // namespace headroom::reading
