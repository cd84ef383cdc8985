#pragma once

#include "core/trace/text/cell.h"

#include <memory>
#include <string>
#include <vector>

namespace headroom::reading {

// Reads an object on each line. Numbers keep their digits as written; a nested object's keys are "outer.inner".
class JsonLineSplitter {
public:
    JsonLineSplitter();
    ~JsonLineSplitter();

    // Sets a cell for each key, empty where the padded `line` lacks it. The cells hold until the next call.
    bool split(Text line, const std::vector<std::string>& keys, std::span<Text> cells);
    // The keys of some padded lines, in the order they first come.
    std::vector<std::string> keysOf(Text lines);

    bool sawOtherKey = false; // that split() had no cell for

private:
    struct Parser;
    std::unique_ptr<Parser> m_parser;
};

} // namespace headroom::reading
