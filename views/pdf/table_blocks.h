#pragma once

#include "views/pdf/block.h"

namespace headroom::pdf {

struct TableBlocks {
    Block header;
    std::vector<Block> rows;
};

// The first `rows` rows, without the columns that are empty in them. A table that is too wide comes in several parts,
// each of which repeats the first column.
std::vector<TableBlocks> setTable(const Table& table, std::size_t rows, double width, int mostLines = 8);

} // namespace headroom::pdf
