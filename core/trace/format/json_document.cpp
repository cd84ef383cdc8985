// simdjson, which reads JSON Lines, takes a whole text in one call. A document may have gigabytes, so it goes through a
// parser that streams, and that Cancel can stop.

#include "core/trace/format/document.h"
#include "core/trace/format/metric_replies.h"
#include "core/trace/input/text_source.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <istream>

namespace headroom::reading {
namespace {

constexpr std::size_t deepestDocument = 100;

// Feeds the parser, and can keep a copy of what it takes.
class JsonFeed : public std::streambuf {
public:
    JsonFeed(ByteSource& text, const Progress& progress) : m_text(text), m_progress(progress) {}

    // From the byte that was taken last.
    void startCopy()
    {
        m_copy.clear();
        m_copyFrom = gptr() - 1;
    }
    QByteArray endCopy()
    {
        const char* const from = std::exchange(m_copyFrom, nullptr);
        return std::move(m_copy.append(from, gptr() - from));
    }

private:
    int_type underflow() override
    {
        m_progress.check();
        if (m_copyFrom) {
            m_copy.append(m_copyFrom, gptr() - m_copyFrom);
            m_copyFrom = m_buffer.data();
        }
        setg(m_buffer.data(), m_buffer.data(), m_buffer.data() + m_text.read(m_buffer.data(), m_buffer.size()));
        return gptr() == egptr() ? traits_type::eof() : traits_type::to_int_type(*gptr());
    }

    ByteSource& m_text;
    const Progress& m_progress;
    std::array<char, 16 << 10> m_buffer{};
    const char* m_copyFrom = nullptr;
    QByteArray m_copy;
};

// Keeps the objects of the document's array, or of its longest one, a line each.
class RecordLines {
public:
    explicit RecordLines(JsonFeed& feed) : m_feed(feed) {}

    // `depth` counts the arrays and objects around this one.
    void enter(std::size_t depth, bool isArray)
    {
        if (!m_listDepth && isArray && depth <= 1)
            m_listDepth = depth;
        else if (isRecord(depth, isArray))
            m_feed.startCopy();
    }

    void leave(std::size_t depth, bool isArray)
    {
        if (isRecord(depth, isArray)) {
            m_lines += m_feed.endCopy().replace('\n', ' ').replace('\r', ' ') + '\n';
        } else if (m_listDepth == depth) {
            if (m_lines.size() > longest.size())
                longest.swap(m_lines);
            m_lines.clear();
            m_listDepth.reset();
        }
    }

    QByteArray longest;

private:
    bool isRecord(std::size_t depth, bool isArray) const
    {
        return !isArray && m_listDepth && depth == *m_listDepth + 1;
    }

    JsonFeed& m_feed;
    std::optional<std::size_t> m_listDepth;
    QByteArray m_lines;
};

class DocumentReader : public nlohmann::json::json_sax_t {
public:
    DocumentReader(ByteSource& text, const Progress& progress)
        : m_path(text.path()), m_feed(text, progress), m_replies(progress)
    {
    }

    TableText read() &&
    {
        std::istream stream(&m_feed);
        nlohmann::json::sax_parse(stream, this, nlohmann::json::input_format_t::json, /*strict=*/true,
                                  /*ignore_comments=*/true);
        if (std::optional<TableText> table = std::move(m_replies).table(m_path))
            return *table;
        if (m_records.longest.isEmpty())
            throw Error(
                tr("%1 is JSON, but holds no range reply of Prometheus, no CloudWatch metrics and no list of records.")
                    .arg(m_path));
        return {.text = openMemory(m_path, std::move(m_records.longest))};
    }

    bool null() override { return scalar({}); }
    bool boolean(bool value) override { return scalar(value ? "true" : "false"); }
    bool number_integer(number_integer_t value) override { return scalar(std::to_string(value)); }
    bool number_unsigned(number_unsigned_t value) override { return scalar(std::to_string(value)); }
    bool number_float(number_float_t /*value*/, const string_t& digits) override
    {
        std::string plain = digits;
        std::ranges::replace(plain, ',', '.'); // the parser has put in the locale's mark
        return scalar(plain);
    }
    bool string(string_t& value) override { return scalar(value); }
    bool binary(binary_t& /*value*/) override { return true; }
    bool key(string_t& name) override
    {
        m_key = name;
        return true;
    }
    bool start_object(std::size_t /*size*/) override { return enter(false); }
    bool start_array(std::size_t /*size*/) override { return enter(true); }
    bool end_object() override { return leave(false); }
    bool end_array() override { return leave(true); }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                     const nlohmann::json::exception& failure) override
    {
        // Such as "[json.exception.parse_error.101] parse error at line 1, column 9: ..."
        const QString cause = QString::fromUtf8(failure.what()).section("] ", 1).left(200);
        if (cause.contains("ill-formed UTF-8"))
            throw Error(m_path + ": " + invalidTextReason());
        throw Error(tr("%1 is JSON that is truncated or broken: %2").arg(m_path, cause));
    }

private:
    bool scalar(Text value)
    {
        m_replies.scalar(m_key, value);
        m_key.clear();
        return true;
    }

    bool enter(bool isArray)
    {
        if (m_depth == deepestDocument)
            throw Error(tr("%1 is JSON that is nested over %2 deep.").arg(m_path, QString::number(deepestDocument)));
        m_records.enter(m_depth++, isArray);
        m_replies.enter(m_key);
        m_key.clear();
        return true;
    }

    bool leave(bool isArray)
    {
        m_records.leave(--m_depth, isArray);
        m_replies.leave();
        return true;
    }

    QString m_path;
    JsonFeed m_feed;
    RecordLines m_records{m_feed};
    MetricReplies m_replies;
    std::string m_key; // of the next value
    std::size_t m_depth = 0;
};

Text withoutLeadingSpace(Text text)
{
    return text.substr(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
}

} // namespace

bool isJsonDocument(Text start)
{
    while ((start = withoutLeadingSpace(start)).starts_with("//"))
        takeLine(start);
    if (start.starts_with('[')) {
        const Text inside = withoutLeadingSpace(start.substr(1));
        return inside.starts_with('{') || inside.starts_with(']');
    }
    if (!start.starts_with('{'))
        return false;
    const Text firstLine = takeLine(start);
    const auto has = [&](Text key) { return firstLine.find(key) != Text::npos; };
    if (has("\"resultType\"") || has("\"MetricDataResults\"") || has("\"Datapoints\""))
        return true;
    if (!trimmed(firstLine).ends_with('}'))
        return !start.starts_with('{');
    return withoutLeadingSpace(start).empty() && (has("[{") || has("[[") || has("\"errorType\""));
}

TableText readJsonDocument(const SourcePtr& text, const Progress& progress)
{
    return DocumentReader(*text, progress).read();
}

} // namespace headroom::reading
