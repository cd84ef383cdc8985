#include "core/trace/input/text_source.h"

#include "core/base/error.h"
#include "core/base/system.h"

#include <QStringDecoder>

#include <algorithm>

namespace headroom::reading {
namespace {

constexpr std::size_t headBytes = 64 << 10;
constexpr std::size_t chunkBytes = 256 << 10;

QString longLineReason()
{
    return tr("the line is over 16 MiB long, which is the limit.");
}

class DecodedSource : public ByteSource {
public:
    DecodedSource(const SourcePtr& bytes, TextDecoder decoder)
        : ByteSource(bytes->path()), m_bytes(bytes), m_decoder(std::move(decoder))
    {
    }

private:
    std::size_t produce(char* out, std::size_t most) override
    {
        while (m_used == m_decoded.size()) {
            const Text bytes = nextPiece();
            if (bytes.empty())
                return 0;
            const QString text = m_decoder(QByteArrayView(bytes));
            m_decoded = QByteArray(m_encoder(text)).toStdString();
            if (m_encoder.hasError() || text.contains(QChar::ReplacementCharacter))
                refuseLine(path(), m_line + text.left(text.indexOf(QChar::ReplacementCharacter)).count('\n'),
                           invalidTextReason());
            m_line += text.count('\n');
            m_bytes->skip(bytes.size());
            m_used = 0;
        }
        const std::size_t count = m_decoded.copy(out, most, m_used);
        m_used += count;
        return count;
    }

    // In no code page is a byte below the digits part of a longer character.
    Text nextPiece()
    {
        const Text bytes = m_bytes->peek(headBytes);
        const auto last = std::ranges::find_last_if(bytes, [](unsigned char byte) { return byte < '0'; });
        return bytes.size() < headBytes || last.empty() ? bytes : Text(bytes.begin(), last.begin() + 1);
    }

    SourcePtr m_bytes;
    TextDecoder m_decoder;
    QStringEncoder m_encoder{QStringEncoder::Utf8};
    std::string m_decoded;
    std::size_t m_used = 0;
    std::int64_t m_line = 1;
};

// For lines that end in a carriage return alone.
class LineFeedSource : public ByteSource {
public:
    explicit LineFeedSource(const SourcePtr& text) : ByteSource(text->path()), m_text(text) {}

private:
    std::size_t produce(char* out, std::size_t most) override
    {
        const std::size_t count = m_text->read(out, most);
        std::replace(out, out + count, '\r', '\n');
        return count;
    }

    SourcePtr m_text;
};

SourcePtr decoded(SourcePtr bytes, const QString& encoding)
{
    const auto marked = QStringConverter::encodingForData(QByteArrayView(bytes->peek(4)));
    if (marked == QStringConverter::Utf8) {
        bytes->skip(3);
        return bytes;
    }
    if (!marked && encoding.isEmpty())
        return bytes;
    const auto unicode = marked ? marked : QStringConverter::encodingForName(qPrintable(encoding));
    TextDecoder decoder = unicode ? decoderOf(QStringDecoder(*unicode)) : codePageDecoder(encoding);
    if (!decoder)
        throw Error(tr("The encoding \"%1\" is not known. Names such as windows-1252 or UTF-16LE are.").arg(encoding));
    return std::make_shared<DecodedSource>(bytes, std::move(decoder));
}

// Moves a cut that would fall inside a quoted cell with line breaks to before the line that opens it.
std::size_t outsideQuotes(Text lines)
{
    if (!lines.contains('"') || countQuotes(lines) % 2 == 0)
        return lines.size();
    for (std::size_t end = lines.size(); end > 1 && lines.size() - end < longestQuotedBreak;) {
        const std::size_t start = lines.rfind('\n', end - 2) + 1;
        if (start > 0 && countQuotes(lines.substr(start, end - start)) % 2 == 1)
            return start;
        end = start;
    }
    return lines.size();
}

} // namespace

SourcePtr openText(SourcePtr bytes, const QString& encoding)
{
    SourcePtr text = decoded(std::move(bytes), encoding);
    const Text head = text->peek(headBytes);
    if (head.size() < headBytes && head.find_first_not_of(" \t\r\n") == Text::npos)
        throw Error(tr("%1 is empty.").arg(text->path()));
    if (head.substr(0, 1024).contains('\0')) {
        throw Error(tr("%1 is a binary file, not a trace. If it is text such as UTF-16 without a byte order mark, name "
                       "its encoding with %2."),
                    text->path(), importOption("encoding"));
    }
    if (head.find('\r') < head.size() - 1 && !head.contains("\r\n") &&
        std::ranges::count(head, '\r') > std::ranges::count(head, '\n'))
        return std::make_shared<LineFeedSource>(text);
    return text;
}

Text peekLines(ByteSource& text)
{
    constexpr std::int64_t enoughLines = 8;
    for (std::size_t bytes = headBytes;; bytes *= 2) {
        const Text head = text.peek(bytes);
        std::int64_t lines = 0;
        std::size_t start = 0;
        for (std::size_t end = 0; end != Text::npos; start = end + 1, ++lines) {
            end = head.find('\n', start);
            if (std::min(end, head.size()) - start > longestLine)
                refuseLine(text.path(), lines + 1, longLineReason());
        }
        if (head.size() < bytes)
            return head;
        if (lines > enoughLines)
            return head.substr(0, head.rfind('\n') + 1);
    }
}

std::int64_t firstInvalidLine(Text text)
{
    if (QByteArrayView(text).isValidUtf8())
        return 0;
    std::int64_t line = 1;
    while (QByteArrayView(takeLine(text)).isValidUtf8())
        ++line;
    return line;
}

Message invalidTextReason()
{
    return {tr("the text is not valid in its encoding. Name the right one, such as windows-1252, with %1."),
            importOption("encoding")};
}

QString manyColumnsReason()
{
    return tr("the line has over 100,000 columns, which is the limit.");
}

void refuseLine(const QString& path, std::int64_t line, const Message& reason)
{
    throw Error(tr("%1, line %2: %3"), path, QString::number(line), reason);
}

std::optional<LineRefusal> startChunk(RowScanner& scanner, std::span<char> chunk, const Dialect& dialect)
{
    const Text text(chunk.data(), chunk.size());
    if (text.find('\n') > longestLine)
        return LineRefusal{1, longLineReason()};
    const bool isAscii = scanner.start(chunk, dialect);
    if (const std::int64_t line = isAscii ? 0 : firstInvalidLine(text))
        return LineRefusal{line, invalidTextReason()};
    return std::nullopt;
}

std::span<char> ChunkCutter::next(std::vector<char>& buffer)
{
    std::size_t held = m_rest.size();
    for (std::size_t wanted = held + chunkBytes;; wanted = std::min(2 * wanted, longestLine + 1)) {
        buffer.resize(std::max(buffer.size(), wanted + 1 + 2 * textPadding));
        char* const start = &buffer[textPadding];
        std::ranges::copy(m_rest, start);
        m_rest.clear();
        held += m_text->read(start + held, wanted - held);
        const Text text(start, held);
        const std::size_t lines = text.rfind('\n') + 1;
        if (held < wanted || (lines == 0 && held > longestLine)) {
            if (lines < held)
                start[held++] = '\n';
            return {start, held};
        }
        if (lines > 0) {
            const std::size_t cut = m_hasQuotes ? outsideQuotes(text.substr(0, lines)) : lines;
            m_rest = text.substr(cut);
            return {start, cut};
        }
    }
}

} // namespace headroom::reading
