#pragma once

#include "core/report/report.h"

class QWidget;

namespace headroom {

// The quality of each imported trace; for several, with a table of them all in front.
QWidget* makeImportSummary(std::vector<Report> qualities);

} // namespace headroom
