#include "core/trace/format/workbook_package.h"

#include "core/trace/input/archive.h"

#include <QBuffer>
#include <QRegularExpression>
#include <QXmlStreamReader>

#include <archive.h>
#include <archive_entry.h>

namespace headroom::reading {
namespace {

using Match = QRegularExpressionMatch;

// Large parts are worked on in pieces of about this size, so that Cancel is heard.
constexpr qsizetype pieceBytes = 256 << 10;

QByteArray replaceEach(const QString& xml, const QRegularExpression& pattern,
                       const std::function<QString(const Match&)>& replacement)
{
    QString result;
    qsizetype done = 0;
    for (const Match& match : pattern.globalMatch(xml)) {
        result.append(QStringView(xml).sliced(done, match.capturedStart() - done)).append(replacement(match));
        done = match.capturedEnd();
    }
    return result.append(QStringView(xml).sliced(done)).toUtf8();
}

// Keeps the links that lead to cells, with relative paths. `name` is such as "xl/_rels/workbook.xml.rels".
QByteArray withPlainLinks(const QString& name, const QString& xml)
{
    static const QRegularExpression link(R"(<(?:\w+:)?Relationship\s[^>]*/>)");
    static const QRegularExpression needed(R"re(/(officeDocument|worksheet|sharedStrings|styles)")re");
    const QString folder = name.left(name.indexOf("_rels/"));
    return replaceEach(xml, link, [&](const Match& match) {
        QString text = match.captured();
        return text.contains(needed) ? text.replace("Target=\"/" + folder, "Target=\"") : QString();
    });
}

// A formula gives way to its saved result, and text of any type becomes the result of an empty one.
QByteArray withPlainCells(const QString& xml)
{
    static const QRegularExpression textType(R"re(\st="(?:inlineStr|str|d|e)")re");
    static const QRegularExpression cell(R"(<((?:\w+:)?)c\b(?=[^>]*(?:)" + textType.pattern() +
                                         R"(|>\s*<\1f\b))([^>/]*)>(?s:(.*?))</\1c>)");
    static const QRegularExpression piece(R"(<(?:\w+:)?(?:rPh\b.*?rPh>|[tv](?:\s[^>/]*)?>([^<]*)))");
    return replaceEach(xml, cell, [&](const Match& match) {
        QString value;
        for (const Match& part : piece.globalMatch(match.captured(3)))
            value += part.captured(1);
        const QString prefix = match.captured(1);
        const QString attributes = match.captured(2).remove(textType);
        if (value.isEmpty())
            return QString("<%1c%2/>").arg(prefix, attributes);
        return QString(attributes == match.captured(2) ? "<%1c%2><%1v>%3</%1v></%1c>"
                                                       : "<%1c%2 t=\"str\"><%1f>0</%1f><%1v>%3</%1v></%1c>")
            .arg(prefix, attributes, value);
    });
}

QByteArray plainSheet(QByteArrayView xml, const Progress& progress)
{
    QByteArray plain;
    while (!xml.isEmpty()) {
        progress.check();
        const QByteArrayView rowEnd = "row>";
        const qsizetype found = xml.indexOf(rowEnd, pieceBytes);
        const qsizetype size = found < 0 ? xml.size() : found + rowEnd.size();
        plain += withPlainCells(QString::fromUtf8(xml.first(size)));
        xml = xml.sliced(size);
    }
    return plain;
}

void requireWellFormed(const QString& name, const QByteArray& xml, const Progress& progress)
{
    QBuffer device; // which is read piece by piece
    device.setData(xml);
    device.open(QIODevice::ReadOnly);
    QXmlStreamReader reader(&device);
    reader.setNamespaceProcessing(false);
    while (!reader.atEnd()) {
        progress.check();
        reader.readNext();
    }
    if (reader.hasError())
        throw std::invalid_argument(tr("%1 is not well-formed XML: %2").arg(name, reader.errorString()).toStdString());
}

class ZipWriter {
public:
    ZipWriter()
    {
        const auto append = [](archive* /*handle*/, void* out, const void* data, std::size_t size) noexcept {
            static_cast<QByteArray*>(out)->append(static_cast<const char*>(data), static_cast<qsizetype>(size));
            return static_cast<la_ssize_t>(size);
        };
        archive_write_set_format_zip(m_handle.get());
        archive_write_zip_set_compression_store(m_handle.get());
        archive_write_set_bytes_per_block(m_handle.get(), 0);
        archive_write_open(m_handle.get(), &m_bytes, nullptr, append, nullptr);
    }

    void add(const QString& name, const QByteArray& content, const Progress& progress)
    {
        const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                                  archive_entry_free);
        archive_entry_set_pathname(entry.get(), name.toUtf8());
        archive_entry_set_filetype(entry.get(), AE_IFREG);
        archive_entry_set_size(entry.get(), content.size());
        archive_write_header(m_handle.get(), entry.get());
        for (qsizetype done = 0; done < content.size(); done += pieceBytes) {
            progress.check();
            archive_write_data(m_handle.get(), content.constData() + done, std::min(pieceBytes, content.size() - done));
        }
    }

    QByteArray finish()
    {
        archive_write_close(m_handle.get());
        return m_bytes;
    }

private:
    QByteArray m_bytes;
    std::unique_ptr<archive, decltype(&archive_write_free)> m_handle{archive_write_new(), archive_write_free};
};

} // namespace

WorkbookPackage repackWorkbook(const QString& path, const QByteArray& content, const Progress& progress)
{
    const std::shared_ptr<Archive> parts = openArchive(openMemory(path, content), progress);
    ZipWriter zip;
    bool countsFrom1904 = false;
    std::size_t bytes = 0;
    while (const std::optional<Archive::Entry> part = parts->next()) {
        QByteArray xml = part->bytes->readAll(progress);
        bytes += xml.size();
        if (bytes > mostUnpackedBytes)
            throw std::length_error("it unpacks to over 1 GiB");
        if (part->name.endsWith(".rels"))
            xml = withPlainLinks(part->name, xml);
        else if (part->name.endsWith("/workbook.xml"))
            countsFrom1904 = xml.contains("date1904=\"1\"") || xml.contains("date1904=\"true\"");
        else if (xml.contains("sheetData>"))
            xml = plainSheet(xml, progress);
        if (part->name.endsWith(".xml") || part->name.endsWith(".rels"))
            requireWellFormed(part->name, xml, progress);
        zip.add(part->name, xml, progress);
    }
    return {zip.finish(), countsFrom1904};
}

} // namespace headroom::reading
