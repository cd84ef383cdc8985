#include "core/trace/format/document.h"

#include "core/trace/format/workbook_package.h"
#include "core/trace/text/csv_text.h"

#include <QDateTime>
#include <QRegularExpression>

#include <orcus/orcus_xlsx.hpp>
#include <orcus/spreadsheet/factory.hpp>
#include <orcus/spreadsheet/styles.hpp>
#include <orcus/string_pool.hpp>

#include <charconv>
#include <deque>

namespace headroom::reading {
namespace {

namespace sheets = orcus::spreadsheet;
using sheets::col_t;
using sheets::row_t;

constexpr sheets::range_size_t sheetSize{1 << 20, 1 << 14};
constexpr char sheetSeparator = ';'; // which leaves the decimal mark of text such as "1,234" open
constexpr std::size_t mostSheetCells = 50'000'000;

// What a number stands for, by the format that it is shown in.
enum class Shown : std::uint8_t { Plain, Date, Percent, Duration };

Shown shownBy(std::size_t id, Text code)
{
    static const QRegularExpression literals(R"("[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general)");
    const QString marks = toQString(code).toLower().remove(literals);
    const auto isIn = [&](std::size_t from, std::size_t to) { return code.empty() && id >= from && id <= to; };
    if (isIn(9, 10) || marks.contains('%'))
        return Shown::Percent;
    if (isIn(45, 47) || marks.contains('['))
        return Shown::Duration;
    const bool hasDateMarks = std::ranges::any_of(marks, [](QChar c) { return QStringView(u"ydhs").contains(c); });
    return isIn(14, 22) || isIn(27, 36) || isIn(50, 58) || hasDateMarks ? Shown::Date : Shown::Plain;
}

struct SheetCell {
    enum class Holds : std::uint8_t { Nothing, Number, String };

    double number = 0; // or the index of the string
    std::uint32_t style = 0;
    Holds holds = Holds::Nothing;
};

class SharedStrings : public sheets::iface::import_shared_strings {
public:
    explicit SharedStrings(const Progress& progress) : m_progress(progress) {}

    std::size_t append(Text text) override
    {
        m_progress.check();
        texts.emplace_back(text);
        return texts.size() - 1;
    }
    std::size_t add(Text text) override { return append(text); }
    void append_segment(Text text) override { m_segments += text; }
    std::size_t commit_segments() override { return append(std::exchange(m_segments, {})); }
    void set_segment_font(std::size_t /*index*/) override {}
    void set_segment_bold(bool /*isBold*/) override {}
    void set_segment_italic(bool /*isItalic*/) override {}
    void set_segment_font_name(Text /*name*/) override {}
    void set_segment_font_size(double /*points*/) override {}
    void set_segment_font_color(sheets::color_elem_t /*alpha*/, sheets::color_elem_t /*red*/,
                                sheets::color_elem_t /*green*/, sheets::color_elem_t /*blue*/) override
    {
    }

    std::deque<std::string> texts;

private:
    const Progress& m_progress;
    std::string m_segments;
};

// repackWorkbook() leaves an array formula only in a cell of an odd shape, but liborcus crashes if nothing takes it.
class NoArrayFormula : public sheets::iface::import_array_formula {
public:
    void set_range(const sheets::range_t& /*range*/) override
    {
        throw std::invalid_argument("a cell has an array formula in the wrong place");
    }
    void set_formula(sheets::formula_grammar_t /*grammar*/, Text /*formula*/) override {}
    void set_result_string(row_t /*row*/, col_t /*column*/, Text /*text*/) override {}
    void set_result_value(row_t /*row*/, col_t /*column*/, double /*value*/) override {}
    void set_result_bool(row_t /*row*/, col_t /*column*/, bool /*value*/) override {}
    void set_result_empty(row_t /*row*/, col_t /*column*/) override {}
    void commit() override {}
};

// Keeps the cells of a sheet. Of a formula it keeps the result that was saved with it.
class Sheet : public sheets::iface::import_sheet, sheets::iface::import_formula {
public:
    Sheet(Text sheetName, SharedStrings& strings, const Progress& progress)
        : name(sheetName), m_strings(strings), m_progress(progress)
    {
    }

    void set_auto(row_t row, col_t column, Text text) override
    {
        put(row, column, static_cast<double>(m_strings.add(text)), SheetCell::Holds::String);
    }
    void set_string(row_t row, col_t column, sheets::string_id_t index) override
    {
        put(row, column, index, SheetCell::Holds::String);
    }
    void set_value(row_t row, col_t column, double value) override
    {
        put(row, column, value, SheetCell::Holds::Number);
    }
    void set_bool(row_t row, col_t column, bool value) override { set_auto(row, column, value ? "true" : "false"); }
    void set_date_time(row_t row, col_t column, int year, int month, int day, int hour, int minute,
                       double second) override
    {
        set_auto(
            row, column,
            QString::asprintf("%04d-%02d-%02d %02d:%02d:%06.3f", year, month, day, hour, minute, second).toStdString());
    }
    void set_format(row_t row, col_t column, std::size_t style) override { at(row, column).style = style; }
    void set_format(row_t /*top*/, col_t /*left*/, row_t /*bottom*/, col_t /*right*/, std::size_t /*style*/) override {}
    void fill_down_cells(row_t /*row*/, col_t /*column*/, row_t /*count*/) override {}
    sheets::range_size_t get_sheet_size() const override { return sheetSize; }
    sheets::iface::import_formula* get_formula() override { return this; }
    sheets::iface::import_array_formula* get_array_formula() override { return &m_arrayFormula; }

    std::string name;
    std::vector<std::vector<SheetCell>> rows;
    std::size_t width = 0;

private:
    void set_position(row_t row, col_t column) override { m_formula = {row, column}; }
    void set_result_string(Text text) override { set_auto(m_formula.row, m_formula.column, text); }
    void set_result_value(double value) override { set_value(m_formula.row, m_formula.column, value); }
    void set_result_bool(bool value) override { set_bool(m_formula.row, m_formula.column, value); }
    void set_formula(sheets::formula_grammar_t /*grammar*/, Text /*formula*/) override {}
    void set_shared_formula_index(std::size_t /*index*/) override {}
    void set_result_empty() override {}
    void commit() override {}

    SheetCell& at(row_t row, col_t column)
    {
        m_progress.check();
        if (row < 0 || row >= sheetSize.rows || column < 0 || column >= sheetSize.columns)
            throw std::out_of_range("a cell lies outside its sheet");
        rows.resize(std::max<std::size_t>(rows.size(), row + 1));
        m_cells += std::max<std::ptrdiff_t>(0, column + 1 - std::ssize(rows[row]));
        if (m_cells > mostSheetCells)
            throw std::length_error("a sheet has over 50 million cells");
        rows[row].resize(std::max<std::size_t>(rows[row].size(), column + 1));
        return rows[row][column];
    }

    void put(row_t row, col_t column, double number, SheetCell::Holds holds)
    {
        SheetCell& cell = at(row, column);
        cell = {number, cell.style, holds};
        width = std::max<std::size_t>(width, column + 1);
    }

    SharedStrings& m_strings;
    const Progress& m_progress;
    sheets::address_t m_formula{};
    NoArrayFormula m_arrayFormula;
    std::size_t m_cells = 0;
};

class Workbook : public sheets::iface::import_factory,
                 sheets::iface::import_global_settings,
                 sheets::iface::import_reference_resolver {
public:
    Workbook(QDate dayZero, const Progress& progress) : m_dayZero(dayZero), m_progress(progress) {}

    const std::deque<Sheet>& allSheets() const { return m_sheets; }

    // With a line for each row, so that messages give the sheet's row numbers.
    QByteArray tableOf(const Sheet& sheet) const
    {
        QByteArray table;
        std::vector<std::string> texts;
        for (const std::vector<SheetCell>& row : sheet.rows) {
            m_progress.check();
            texts.assign(row.empty() ? 0 : sheet.width, {});
            for (std::size_t column = 0; column < std::min(row.size(), sheet.width); ++column)
                texts[column] = textOf(row[column]);
            appendCsvRow(table, texts, sheetSeparator);
            if (static_cast<std::size_t>(table.size()) > mostUnpackedBytes)
                throw std::length_error("a sheet has over 1 GiB of text");
        }
        return table;
    }

private:
    std::string textOf(const SheetCell& cell) const
    {
        if (cell.holds != SheetCell::Holds::Number)
            return cell.holds == SheetCell::Holds::Nothing ? ""
                                                           : m_strings.texts.at(static_cast<std::size_t>(cell.number));
        const Shown shown = cell.style < m_shown.size() ? m_shown[cell.style] : Shown::Plain;
        if (shown == Shown::Percent)
            return digitsOf(100 * cell.number) + '%';
        const bool isDay = cell.number >= 0 && cell.number < 100'000;
        if (shown == Shown::Plain || !isDay)
            return digitsOf(cell.number);
        const qint64 milliseconds = std::llround(cell.number * secondsPerDay * 1000);
        const QDateTime moment = m_dayZero.startOfDay(Qt::UTC).addMSecs(milliseconds);
        if (shown == Shown::Duration || cell.number < 1)
            return (QString::number(milliseconds / 3'600'000) + moment.toString(":mm:ss.zzz")).toStdString();
        return moment.toString(moment.time() == QTime(0, 0) ? "yyyy-MM-dd" : "yyyy-MM-dd HH:mm:ss.zzz").toStdString();
    }

    // With a fourth place where three would leave the decimal mark in doubt.
    static std::string digitsOf(double number)
    {
        std::array<char, 400> buffer{};
        std::string digits(
            buffer.data(),
            std::to_chars(buffer.data(), buffer.data() + buffer.size(), number, std::chars_format::fixed).ptr);
        return digits.size() > 4 && digits[digits.size() - 4] == '.' ? digits + '0' : digits;
    }

    void finalize() override
    {
        std::map<std::size_t, Text> codes;
        for (std::size_t i = 0; i < m_styles.get_number_format_count(); ++i)
            codes[m_styles.get_number_format(i)->identifier] = m_styles.get_number_format(i)->format_string;
        for (std::size_t style = 0; style < m_styles.get_cell_formats_count(); ++style) {
            const std::size_t id = m_styles.get_cell_format(style)->number_format;
            m_shown.push_back(shownBy(id, codes[id]));
        }
    }

    sheets::iface::import_sheet* append_sheet(sheets::sheet_t /*index*/, Text name) override
    {
        return &m_sheets.emplace_back(name, m_strings, m_progress);
    }
    sheets::iface::import_sheet* get_sheet(sheets::sheet_t index) override
    {
        return index >= 0 && index < std::ssize(m_sheets) ? &m_sheets[index] : nullptr;
    }
    sheets::iface::import_sheet* get_sheet(Text name) override
    {
        return get_sheet(
            static_cast<sheets::sheet_t>(std::ranges::find(m_sheets, name, &Sheet::name) - m_sheets.begin()));
    }
    sheets::iface::import_shared_strings* get_shared_strings() override { return &m_strings; }
    sheets::iface::import_styles* get_styles() override { return &m_styleReader; }
    sheets::iface::import_global_settings* get_global_settings() override { return this; }
    sheets::iface::import_reference_resolver* get_reference_resolver(sheets::formula_ref_context_t /*context*/) override
    {
        return this;
    }

    void set_origin_date(int /*year*/, int /*month*/, int /*day*/) override {}
    void set_default_formula_grammar(sheets::formula_grammar_t /*grammar*/) override {}
    sheets::formula_grammar_t get_default_formula_grammar() const override { return sheets::formula_grammar_t::xlsx; }
    void set_character_set(orcus::character_set_t /*set*/) override {}

    // Such as "AB12".
    sheets::src_address_t resolve_address(Text address) override
    {
        sheets::src_address_t place{.sheet = 0, .row = 0, .column = 0};
        for (; !address.empty() && isLetter(address.front()) && place.column <= sheetSize.columns;
             address.remove_prefix(1))
            place.column = 26 * place.column + (address.front() | 0x20) - 'a' + 1;
        std::from_chars(address.data(), address.data() + address.size(), place.row);
        return {.sheet = 0, .row = std::max(place.row, 0) - 1, .column = place.column - 1};
    }
    // Ranges are of filters, merged cells and formulas, which are not used.
    sheets::src_range_t resolve_range(Text /*range*/) override { return {}; }

    QDate m_dayZero;
    const Progress& m_progress;
    SharedStrings m_strings{m_progress};
    orcus::string_pool m_pool;
    sheets::styles m_styles;
    sheets::import_styles m_styleReader{m_styles, m_pool};
    std::vector<Shown> m_shown; // for each style
    std::deque<Sheet> m_sheets;
};

} // namespace

std::vector<TableText> readWorkbook(const InputFile& file, const Progress& progress)
{
    const QString& path = file.bytes->path();
    std::vector<TableText> tables;
    try {
        const WorkbookPackage package = repackWorkbook(path, file.bytes->readAll(progress), progress);
        Workbook workbook(package.countsFrom1904 ? QDate(1904, 1, 1) : QDate(1899, 12, 30), progress);
        orcus::orcus_xlsx(&workbook).read_stream(Text(package.zip.constData(), package.zip.size()));
        for (const Sheet& sheet : workbook.allSheets()) {
            const QString name = workbook.allSheets().size() > 1 ? '/' + toQString(sheet.name) : QString();
            if (sheet.width > 0)
                tables.push_back(
                    {openMemory(path + name, workbook.tableOf(sheet)), file.label + name, "xlsx", sheetSeparator});
        }
    } catch (const Error&) {
        throw;
    } catch (const std::exception& failure) {
        throw Error(tr("%1 cannot be read as an xlsx workbook (%2). Save it as CSV.").arg(path, failure.what()));
    }
    if (tables.empty())
        throw Error(tr("%1 is empty, or is no xlsx workbook that can be read. Save it as CSV.").arg(path));
    if (tables.size() == 1)
        tables.front().label = file.label;
    return tables;
}

} // namespace headroom::reading
