// The row scanner and the readers of single cells, beside the C library and plain splitting.

#include "core/trace/text/cell_reader.h"
#include "core/trace/text/row_scanner.h"
#include "tests/fuzz/require.h"

#include <algorithm>

using namespace headroom;
using namespace headroom::reading;
using fuzz::require;

namespace {

void readCell(Text cell, CellReader& reader)
{
    using Notation = TimeStyle::Notation;
    static constexpr std::array styles{
        TimeStyle{.notation = Notation::Dates},
        TimeStyle{.notation = Notation::Numbers, .isRelative = true},
        TimeStyle{.notation = Notation::Numbers, .unit = nanosPerDay, .isRelative = true},
        TimeStyle{.notation = Notation::Numbers, .unit = 100, .zero = 116'444'736'000'000'000},
        TimeStyle{.notation = Notation::SpreadsheetDays},
        TimeStyle{.notation = Notation::Elapsed}};
    for (const TimeStyle& style : styles) {
        if (Moment moment; reader.time(cell, style, moment))
            require(std::abs(moment.time) <= farthestTime + nanosPerDay);
    }
    const Unit none;
    const Quantity quantity = reader.quantity(cell, none);
    require(quantity.state != Quantity::State::Present || std::isfinite(quantity.value));
    if (!cell.empty() && cell.size() < 100 && std::ranges::all_of(cell, isDigit))
        require(quantity.value == std::strtod(std::string(cell).c_str(), nullptr));
}

// Without quotes, a row is its cells with separators between them.
void checkPlainRow(const RowScanner& scanner, char separator)
{
    Text rest = scanner.rowText();
    require(std::ssize(scanner.cells()) == std::ranges::count(rest, separator) + 1);
    for (const Text cell : scanner.cells()) {
        const Text expected = rest.substr(0, rest.find(separator));
        require(trimmed(cell) == trimmed(expected));
        rest.remove_prefix(std::min(rest.size(), expected.size() + 1));
    }
}

// A grid has the cells of the rows, and a column of times the values of its cells.
void checkGrid(std::span<char> text, const Dialect& dialect)
{
    RowScanner scanner;
    scanner.start(text, dialect);
    const std::optional<Grid> grid = scanner.grid(2);
    if (!grid)
        return;
    CellReader reader({}, scanner.line());
    const TimeStyle style{.notation = TimeStyle::Notation::Numbers, .isRelative = true};
    std::vector<Nanos> times(grid->rows);
    const bool hasTimes = reader.times(grid->column(1), style, times);
    for (std::size_t row = 0; row < grid->rows; ++row) {
        require(scanner.next() &&
                std::ranges::equal(scanner.cells(), std::array{grid->column(0)[row], grid->column(1)[row]}));
        Moment moment;
        require(!hasTimes || (reader.time(scanner.cells()[1], style, moment) && moment.time == times[row]));
    }
    require(!scanner.next());
}

} // namespace

// The first byte chooses the dialect and the decimal mark.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    if (size == 0 || size > mostColumns)
        return -1;
    const Dialect dialect{static_cast<Syntax>(data[0] % 4), ",;\t|" [data[0] / 4 % 4], { "a", "b", "a.b" }};
    const Text text(reinterpret_cast<const char*>(data) + 1, size - 1);
    std::vector<char> padded(size + 2 * textPadding);
    const std::span<char> chunk = std::span(padded).subspan(textPadding, size);
    *std::ranges::copy(text, chunk.begin()).out = '\n';
    checkGrid(chunk, dialect);

    RowScanner scanner;
    scanner.start(chunk, dialect);
    CellReader reader({.decimalMark = static_cast<DecimalMark>(data[0] / 16 % 2)}, scanner.line());
    while (scanner.next()) {
        if (dialect.syntax == Syntax::Delimited && countQuotes(text) == 0)
            checkPlainRow(scanner, dialect.separator);
        for (const Text cell : scanner.cells())
            readCell(cell, reader);
    }
    require(scanner.bytesDone() == size);
    require(scanner.linesDone() == std::ranges::count(text, '\n') + 1);
    parseColumnName(toQString(text.substr(0, 80)));
    return 0;
}
