#include "core/trace/input/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <isa-l/igzip_lib.h>

#include <array>
#include <vector>

namespace headroom::reading {
namespace {

constexpr std::size_t packedBufferBytes = 65536;

[[noreturn]] void refuseDamaged(const QString& path, const QString& cause)
{
    throw Error(tr("%1 is truncated or corrupt (%2). Copy or download it again.").arg(path, cause));
}

// libarchive does not verify a gzip checksum; ISA-L does, and inflates faster.
class GzipSource : public ByteSource {
public:
    explicit GzipSource(const SourcePtr& packed) : ByteSource(packed->path()), m_packed(packed)
    {
        isal_inflate_init(&m_state);
        m_state.crc_flag = ISAL_GZIP;
    }

private:
    std::size_t produce(char* out, std::size_t most) override
    {
        const auto room = static_cast<std::uint32_t>(std::min<std::size_t>(most, 1U << 30));
        for (;;) {
            if (m_state.block_state == ISAL_BLOCK_FINISH && !startNextMember())
                return 0;
            const bool hasInput = refill();
            m_state.next_out = reinterpret_cast<std::uint8_t*>(out);
            m_state.avail_out = room;
            const int status = isal_inflate(&m_state);
            if (status != ISAL_DECOMP_OK)
                refuseDamaged(path(), status == ISAL_INCORRECT_CHECKSUM ? tr("wrong checksum") : tr("invalid data"));
            if (m_state.avail_out < room)
                return room - m_state.avail_out;
            if (!hasInput && m_state.block_state != ISAL_BLOCK_FINISH)
                refuseDamaged(path(), tr("it ends too early"));
        }
    }

    bool refill()
    {
        if (m_state.avail_in == 0) {
            m_state.next_in = reinterpret_cast<std::uint8_t*>(m_buffer.data());
            m_state.avail_in = m_packed->read(m_buffer.data(), m_buffer.size());
        }
        return m_state.avail_in > 0;
    }

    // Members may follow one another, and zeros may pad the last.
    bool startNextMember()
    {
        for (; refill() && *m_state.next_in == 0; --m_state.avail_in)
            ++m_state.next_in;
        if (m_state.avail_in == 0)
            return false;
        isal_inflate_reset(&m_state);
        m_state.crc_flag = ISAL_GZIP;
        return true;
    }

    SourcePtr m_packed;
    inflate_state m_state;
    std::array<char, packedBufferBytes> m_buffer;
};

class LibraryArchive : public Archive, public std::enable_shared_from_this<LibraryArchive> {
public:
    LibraryArchive(SourcePtr source, Progress progress) : m_source(std::move(source)), m_progress(std::move(progress))
    {
        archive* const handle = m_handle.get();
        const Packing packing = packingOf(*m_source);
        m_isBare = packing == Packing::OtherCompression;
        if (m_isBare) {
            archive_read_support_filter_zstd(handle);
            archive_read_support_filter_xz(handle);
            archive_read_support_filter_bzip2(handle);
            archive_read_support_format_raw(handle);
            archive_read_support_format_empty(handle);
        } else if (packing == Packing::Zip) {
            // Only the directory at its end tells that a zip file is whole.
            if (m_source->size() < 0)
                m_source = openMemory(m_source->path(), m_source->readAll(m_progress));
            archive_read_support_format_zip_seekable(handle);
            archive_read_set_seek_callback(handle, seekTo);
        } else {
            archive_read_support_format_tar(handle);
        }
        if (archive_read_open(handle, this, nullptr, readMore, nullptr) != ARCHIVE_OK)
            fail();
    }

    std::optional<Entry> next() override;

    std::size_t readEntry(char* out, std::size_t most)
    {
        const la_ssize_t count = archive_read_data(m_handle.get(), out, most);
        if (count < 0 || m_failure)
            fail();
        return count;
    }

private:
    static la_ssize_t readMore(archive* /*handle*/, void* client, const void** bytes)
    {
        auto& self = *static_cast<LibraryArchive*>(client);
        try {
            self.m_progress.check();
            *bytes = self.m_buffer.data();
            const auto count = static_cast<la_ssize_t>(self.m_source->read(self.m_buffer.data(), packedBufferBytes));
            self.m_position += count;
            return count;
        } catch (...) {
            self.m_failure = std::current_exception(); // it must not unwind through C
            return ARCHIVE_FATAL;
        }
    }

    static la_int64_t seekTo(archive* /*handle*/, void* client, la_int64_t offset, int whence)
    {
        auto& self = *static_cast<LibraryArchive*>(client);
        const qint64 size = self.m_source->size();
        const qint64 from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? self.m_position : size;
        self.m_position = from + std::clamp<qint64>(offset, -from, size - from);
        self.m_source->seek(self.m_position);
        return self.m_position;
    }

    [[noreturn]] void fail() const
    {
        if (m_failure)
            std::rethrow_exception(m_failure);
        // libarchive crashes if it is asked about encryption before it has found a format.
        if (archive_format(m_handle.get()) != 0 && archive_read_has_encrypted_entries(m_handle.get()) > 0)
            throw Error(tr("%1 is encrypted. Unpack it first.").arg(m_source->path()));
        const QString cause = QString::fromUtf8(archive_error_string(m_handle.get())).trimmed();
        // Such as "Unsupported ZIP compression method (9: deflation-64-bit)".
        if (cause.contains("ZIP compression method")) {
            const QString method = cause.contains("deflation-64")
                                       ? tr("Deflate64, as Windows packs large files")
                                       : tr("the method %1").arg(cause.section("method ", -1));
            throw Error(tr("%1 is packed with %2. Headroom does not read that, so unpack it first, as with 7-Zip.")
                            .arg(m_source->path(), method));
        }
        refuseDamaged(m_source->path(), cause.isEmpty() ? tr("invalid data") : cause);
    }

    SourcePtr m_source;
    Progress m_progress;
    bool m_isBare = false; // compressed, but no archive
    qint64 m_position = 0;
    std::exception_ptr m_failure;
    std::array<char, packedBufferBytes> m_buffer;
    std::unique_ptr<archive, decltype(&archive_read_free)> m_handle{archive_read_new(), archive_read_free};
};

class EntrySource : public ByteSource {
public:
    EntrySource(const QString& path, std::shared_ptr<LibraryArchive> archive)
        : ByteSource(path), m_archive(std::move(archive))
    {
    }

private:
    std::size_t produce(char* out, std::size_t most) override { return m_archive->readEntry(out, most); }

    std::shared_ptr<LibraryArchive> m_archive;
};

// libarchive gives the name in the locale's encoding, which may lack its letters.
QString entryName(archive_entry* entry)
{
    const QByteArrayView bytes(archive_entry_pathname(entry));
    const wchar_t* const wide = bytes.isEmpty() || !bytes.isValidUtf8() ? archive_entry_pathname_w(entry) : nullptr;
    return wide ? QString::fromWCharArray(wide) : QString::fromUtf8(bytes);
}

std::optional<Archive::Entry> LibraryArchive::next()
{
    for (archive_entry* entry = nullptr;;) {
        const int status = archive_read_next_header(m_handle.get(), &entry);
        if (status == ARCHIVE_EOF)
            break;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            fail();
        if (archive_entry_filetype(entry) != AE_IFREG)
            continue;
        const QString name = entryName(entry);
        const QString path = m_isBare ? m_source->path() : m_source->path() + '/' + name;
        return Entry{name, std::make_shared<EntrySource>(path, shared_from_this())};
    }
    if (archive_format(m_handle.get()) != ARCHIVE_FORMAT_ZIP && !m_isBare) {
        // A tar file ends in blocks of zeros, and a checksum may follow those.
        if (archive_filter_bytes(m_handle.get(), 0) == archive_read_header_position(m_handle.get()))
            refuseDamaged(m_source->path(), tr("it ends too early"));
        while (m_source->read(m_buffer.data(), m_buffer.size()) > 0)
            m_progress.check();
    }
    return std::nullopt;
}

} // namespace

Packing packingOf(ByteSource& source)
{
    using namespace std::string_view_literals;
    const std::string_view start = source.peek(512);
    if (start.starts_with("\x1f\x8b"))
        return Packing::Gzip;
    const bool isZstd = start.starts_with("\x28\xb5\x2f\xfd") || start.starts_with("\x50\x2a\x4d\x18");
    const bool isBzip2 = start.starts_with("BZh") && start.find("1AY&SY") == 4;
    if (isZstd || isBzip2 || start.starts_with("\3757zXZ\0"sv))
        return Packing::OtherCompression;
    if (start.starts_with("PK\3\4") || start.starts_with("PK\5\6"))
        return Packing::Zip;
    const bool isTar = start.size() == 512 && start.substr(257, 5) == "ustar" && start.find('\0') < 257;
    return isTar ? Packing::Tar : Packing::None;
}

SourcePtr decompress(const SourcePtr& source, const Progress& progress)
{
    if (packingOf(*source) == Packing::Gzip)
        return std::make_shared<GzipSource>(source);
    const std::optional<Archive::Entry> content = openArchive(source, progress)->next();
    return content ? content->bytes : openMemory(source->path(), {});
}

std::shared_ptr<Archive> openArchive(const SourcePtr& source, const Progress& progress)
{
    return std::make_shared<LibraryArchive>(source, progress);
}

} // namespace headroom::reading
