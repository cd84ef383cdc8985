#pragma once

#include "core/trace/text/cell.h"

namespace headroom::reading {

// One cell of each line of a Grid.
struct GridColumn {
    const char* text = nullptr;
    const std::uint32_t* marksBefore = nullptr; // each is followed by the mark that ends the cell
    std::size_t marksInLine = 0;
    std::uint32_t returns = 0; // carriage returns before that mark

    Text operator[](std::size_t row) const
    {
        const std::uint32_t* const marks = marksBefore + row * marksInLine;
        const std::uint32_t start = marks[0] + 1;
        return {text + start, marks[1] - returns - start};
    }
};

// A chunk without quotes whose lines all have the same number of cells, as nearly all chunks of large files do. It can
// be read a column at a time, which is several times quicker than row by row.
struct Grid {
    GridColumn firstColumn;
    std::size_t rows = 0;
    bool hasReturns = false;

    GridColumn column(std::size_t number) const
    {
        GridColumn column = firstColumn;
        column.marksBefore += number;
        column.returns = hasReturns && number + 1 == column.marksInLine ? 1 : 0;
        return column;
    }
};

} // namespace headroom::reading
