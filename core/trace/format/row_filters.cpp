#include "core/trace/format/row_filters.h"

#include "core/base/error.h"
#include "core/trace/input/rewritten_lines.h"
#include "core/trace/text/csv_text.h"

#include <map>
#include <ranges>

namespace headroom::reading {
namespace {

// Appends what stands for a row to `out`. A row whose quotes do not pair up has no cells.
using RowRewriter = std::function<void(Cells cells, Text line, std::string& out)>;

// A row with line breaks inside quotes takes the place of its last line.
SourcePtr withRowsRewritten(const SourcePtr& text, const Dialect& dialect, const RowRewriter& rewrite,
                            const Progress& progress)
{
    const auto gather = [dialect, rewrite, scanner = std::make_shared<RowScanner>(), row = std::string(),
                         padded = std::string()](Text line, std::string& out) mutable {
        row += line;
        if (countQuotes(row) % 2 == 1 && row.size() < longestQuotedBreak) {
            row += ' ';
            return;
        }
        padded.assign(row).append("\n").append(textPadding, ' ');
        scanner->start({padded.data(), row.size() + 1}, dialect);
        scanner->next();
        rewrite(scanner->cells(), row, out);
        row.clear();
    };
    return withLinesRewritten(text, gather, progress, Blanks::Kept);
}

// The width of the table if it has no such column.
std::size_t columnWithKey(const Layout& layout, Text key)
{
    const auto keyOf = [](const QString& name) { return parseColumnName(name).key; };
    return std::ranges::find(layout.columns, key, keyOf) - layout.columns.begin();
}

Text cellOrNone(Cells cells, std::size_t column)
{
    return column < cells.size() ? trimmed(cells[column]) : Text();
}

// A transaction repeats the bytes of its samples. It follows them; or as their parent it comes first, and then they are
// listed only if the file has sub-results.
class JMeterFilter {
public:
    explicit JMeterFilter(const Layout& layout)
        : m_time(columnWithKey(layout, "timestamp")),
          m_elapsed(columnWithKey(layout, "elapsed")),
          m_idle(columnWithKey(layout, "idletime")),
          m_bytes(columnWithKey(layout, "bytes")),
          m_label(columnWithKey(layout, "label")),
          m_message(columnWithKey(layout, "responsemessage")),
          m_url(columnWithKey(layout, "url")),
          m_dataType(columnWithKey(layout, "datatype")),
          m_thread(columnWithKey(layout, "threadname"))
    {
    }

    void operator()(Cells cells, Text line, std::string& out)
    {
        if (cells.empty() || counts(cells))
            out += line;
    }

    // To read the rows again, with what they have shown of the file.
    void rewind() { m_threads.clear(); }

private:
    struct Thread {
        std::string label; // of the last row that counted, as is the time
        std::int64_t timeMs = 0;
        std::vector<std::int64_t> bytesSoFar{0}; // after each sample
        std::int64_t parentEndMs = 0;            // of the last transaction that counted
        std::int64_t parentBytesLeft = 0;        // less those of the samples since
    };

    bool counts(Cells cells)
    {
        const auto number = [&](std::size_t column) { return wholeNumber(cellOrNone(cells, column)); };
        const std::int64_t timeMs = number(m_time);
        const std::int64_t bytes = number(m_bytes);
        std::string label = withPlainSpaces(cellOrNone(cells, m_label));
        Thread& thread = m_threads[std::string(cellOrNone(cells, m_thread))];
        if (isSubResult(label, thread.label))
            return false;
        if (isTransaction(cells)) {
            const bool followsItsSamples =
                (timeMs > 0 && thread.timeMs >= timeMs) ||
                std::ranges::binary_search(thread.bytesSoFar, thread.bytesSoFar.back() - bytes);
            if (m_parentsHaveSamples || followsItsSamples)
                return false;
            // The elapsed time may leave out timers, which are then the idle time.
            thread.parentEndMs = m_idle < cells.size() ? timeMs + number(m_elapsed) + number(m_idle) : INT64_MAX;
            thread.parentBytesLeft = bytes;
        } else {
            thread.bytesSoFar.push_back(thread.bytesSoFar.back() + bytes);
            thread.parentBytesLeft -= bytes;
            m_parentsHaveSamples |= timeMs < thread.parentEndMs && thread.parentBytesLeft == 0;
        }
        thread.label = std::move(label);
        thread.timeMs = timeMs;
        return true;
    }

    bool isTransaction(Cells cells) const
    {
        if (m_message < cells.size())
            return cellOrNone(cells, m_message).starts_with("Number of samples in transaction");
        return cellOrNone(cells, m_url) == "null" && m_dataType < cells.size() && isEmptyCell(cells[m_dataType]);
    }

    // Also as a spreadsheet saves it, grouped or with an exponent. 0 for a date, or anything else that is too large.
    static std::int64_t wholeNumber(Text cell)
    {
        constexpr double largest = 1e13;
        QByteArray text = QByteArrayView(cell).toByteArray().toUpper().replace(',', '.');
        if (!text.contains('E'))
            text.removeIf([](char c) { return !isDigit(c); });
        const double number = text.toDouble();
        return number > 0 && number < largest ? std::llround(number) : 0;
    }

    static std::string withPlainSpaces(Text label)
    {
        return QByteArrayView(label).toByteArray().replace("\u00a0", " ").toStdString();
    }

    // "Sign in-0", or a level further down "Sign in-0-1".
    static bool isSubResult(Text label, Text parent)
    {
        return !parent.empty() && label.size() > parent.size() + 1 && label.starts_with(parent) &&
               label[parent.size()] == '-' && label.find_first_not_of("-0123456789", parent.size()) == Text::npos;
    }

    std::size_t m_time;
    std::size_t m_elapsed;
    std::size_t m_idle;
    std::size_t m_bytes;
    std::size_t m_label;
    std::size_t m_message;
    std::size_t m_url;
    std::size_t m_dataType;
    std::size_t m_thread;
    std::map<std::string, Thread> m_threads;
    bool m_parentsHaveSamples = false;
};

class InfluxFilter {
public:
    InfluxFilter(const Layout& layout, QString path)
        : m_path(std::move(path)), m_separator(layout.dialect.separator), m_field(columnWithKey(layout, "field"))
    {
        for (const QString& name : layout.columns)
            m_firstHeader.push_back(name.toStdString());
    }

    void operator()(Cells cells, Text line, std::string& out)
    {
        const Text first = cellOrNone(cells, 0);
        if (first == "#datatype" || first == "#default")
            (first == "#default" ? m_defaults : m_types) = copyOf(cells);
        else if (std::ranges::contains(cells, Text("_time")) || cellOrNone(cells, 1) == "error")
            m_header = copyOf(cells);
        else if (m_header.empty() || cells.size() != m_header.size() || first.starts_with('#'))
            out += line;
        else if (m_header[1] == "error")
            throw Error(
                tr("%1 ends in an error of InfluxDB, so it is incomplete: %2").arg(m_path, toQString(cells[1])));
        else if (holdsNumbers())
            appendFitted(cells, out);
    }

private:
    static std::vector<std::string> copyOf(Cells cells)
    {
        return cells | std::views::transform([](Text cell) { return std::string(trimmed(cell)); }) |
               std::ranges::to<std::vector>();
    }

    bool holdsNumbers() const
    {
        const std::size_t value = std::ranges::find(m_header, "_value") - m_header.begin();
        return value >= m_types.size() || !isOneOf(m_types[value], "string boolean");
    }

    // Tags that the first table lacks follow the field's name, as labels.
    void appendFitted(Cells cells, std::string& out) const
    {
        std::vector<std::string> fitted(m_firstHeader.size());
        std::string tags;
        for (std::size_t column = 1; column < cells.size(); ++column) {
            const Text cell = cells[column].empty() && column < m_defaults.size() ? m_defaults[column] : cells[column];
            const auto place = std::ranges::find(m_firstHeader, m_header[column]);
            if (place != m_firstHeader.end())
                fitted[place - m_firstHeader.begin()] = cell == "_result" ? "" : cell;
            else if (!m_header[column].starts_with('_') && !m_header[column].empty())
                tags.append(tags.empty() ? "{" : ",").append(m_header[column]).append("=").append(cell);
        }
        if (!tags.empty() && m_field >= fitted.size())
            throw Error(
                tr("%1 has tables with different columns and no _field. Export each table on its own.").arg(m_path));
        if (!tags.empty())
            fitted[m_field] += tags + '}';
        QByteArray row;
        appendCsvRow(row, fitted, m_separator);
        out.append(row.constData(), row.size() - 1);
    }

    QString m_path;
    char m_separator;
    std::size_t m_field;
    std::vector<std::string> m_firstHeader;
    std::vector<std::string> m_header; // of the table that is being read, unless it is the first
    std::vector<std::string> m_types;
    std::vector<std::string> m_defaults;
};

} // namespace

SourcePtr jmeterRows(const SourcePtr& rows, const Layout& layout, const Progress& progress)
{
    constexpr std::size_t startBytes = 1 << 20;
    JMeterFilter filter(layout);
    const SourcePtr start = openMemory(rows->path(), QByteArrayView(rows->peek(startBytes)).toByteArray());
    withRowsRewritten(start, layout.dialect, std::ref(filter), progress)->readAll(progress);
    filter.rewind();
    return withRowsRewritten(rows, layout.dialect, filter, progress);
}

SourcePtr influxRows(const SourcePtr& rows, const Layout& layout, const Progress& progress)
{
    return withRowsRewritten(rows, layout.dialect, InfluxFilter(layout, rows->path()), progress);
}

} // namespace headroom::reading
