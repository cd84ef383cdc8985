#pragma once

#include "core/trace/text/cell.h"

namespace headroom::reading {

struct MarkCount {
    std::size_t marks = 0;
    std::size_t separators = 0;
    bool isAscii = true; // the text and its padding
};

// Writes the offset of each line feed, separator and quote of padded text to `marks`, which needs room for one for each
// byte and for twice the padding.
MarkCount findMarks(Text text, char separator, char quote, std::uint32_t* marks);

} // namespace headroom::reading
