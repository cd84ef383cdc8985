#pragma once

#include <QString>

namespace headroom {

// A study names a field by its path, such as "budget.start", which neither the window nor the PDF shows. This puts
// labels in their place.
QString withLabelsForPaths(const QString& text);

} // namespace headroom
