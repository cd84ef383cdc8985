#pragma once

#include "core/report/report.h"

namespace headroom {

// Every scenario field with its unit, range, default and help: a table for each kind of record.
Report fieldReference();

} // namespace headroom
