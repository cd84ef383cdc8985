#pragma once

#include "core/trace/text/cell.h"

#include <QByteArray>

namespace headroom::reading {

// Adds one line to a table: the form in which documents reach the scanner.
template <class Texts>
void appendCsvRow(QByteArray& table, const Texts& cells, char separator = ',')
{
    bool isFirst = true;
    for (const Text cell : cells) {
        if (!std::exchange(isFirst, false))
            table += separator;
        if (cell.find_first_of(",;\"\n\r") == Text::npos)
            table += QByteArrayView(cell);
        else
            table += '"' + QByteArrayView(cell).toByteArray().replace('"', "\"\"").replace('\n', ' ') + '"';
    }
    table += '\n';
}

} // namespace headroom::reading
