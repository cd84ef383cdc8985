#pragma once

#include "core/base/time.h"
#include "core/trace/text/cell.h"

#include <optional>

namespace headroom::reading {

// What the comments that open a log in the Standard Workload Format say.
struct SwfHeader {
    std::optional<double> processors;
    std::optional<Nanos> unixZero;
    bool listsPartsToo = false; // a job that was interrupted has a line for the whole, and one for each part
};

SwfHeader readSwfHeader(Text head);

// Whether a line of such a log is a part of a job.
bool isPartialExecution(Cells line);

} // namespace headroom::reading
