#pragma once

#include "core/trace/text/row_scanner.h"
#include "core/trace/text/units.h"

#include <QStringList>

namespace headroom::reading {

struct Format;

enum class CellType { Missing, Number, Date, Elapsed, Words };

struct SampleCell {
    std::string text; // trimmed
    CellType type = CellType::Missing;
    std::string unit; // of a number
};

struct SampleRow {
    std::int64_t line = 0;
    std::size_t offset = 0; // of its first byte
    std::vector<SampleCell> cells;

    // Missing beyond the last cell.
    const SampleCell& operator[](std::size_t column) const;
};

// The start of a table: how it falls into cells, where its data begins, and its first rows.
struct Sample {
    Dialect dialect;
    QStringList header;            // empty if there is none
    std::vector<ColumnName> names; // of the header
    bool namesTime = false;        // the header has a name that time columns have
    std::size_t width = 0;
    std::vector<SampleRow> rows;
    std::vector<CellType> types; // for each column, the type of most of its cells that are not missing
    std::size_t dataOffset = 0;
    std::int64_t linesBefore = 0; // the data
    bool hasTitle = false;
};

// `head` is whole lines. `format` is set if it is known already, and `separator` if that is; `path` is for messages.
Sample takeSample(Text head, const Format* format, char separator, const QString& path);

// Finds the header among all the rows, and leaves the rows of data.
void findHeader(Sample& sample, std::size_t endOffset);

inline bool isTyped(const SampleCell& cell)
{
    return cell.type != CellType::Missing && cell.type != CellType::Words;
}

} // namespace headroom::reading
