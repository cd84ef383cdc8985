#pragma once

#include "core/trace/text/cell.h"

namespace headroom::reading {

// Writes the offset of each line feed, separator and quote of padded text to `marks`, which needs room for one for each
// byte and for twice the padding. Returns false if the text, or its padding, has bytes outside ASCII.
bool findMarks(Text text, char separator, char quote, std::uint32_t* marks);

} // namespace headroom::reading
