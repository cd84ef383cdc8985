#pragma once

#include "core/trace/read_options.h"
#include "core/trace/text/units.h"

#include <QStringList>

namespace headroom::reading {

struct Layout;
struct Sample;

// A role of a column, with the names that give it away: keys, parted by spaces, the best first.
struct RoleNames {
    Text role;
    Text names;
};

// Of a kind's columns, except the counters of telemetry.
std::span<const RoleNames> roleNames(TraceKind kind);

// The counters of node or of task samples, and the roles that others are worked out from.
QStringList counterRoles(bool ofTasks);

// All that ReadOptions::map takes for a kind.
QStringList rolesOf(TraceKind kind);

bool isTimeName(const ColumnName& name);

// Sets the kind, the columns and the bindings: from the user's map, the format, the header's names and the first rows.
void assignRoles(Layout& layout, const Sample& sample, const ReadOptions& options, const QString& path);

} // namespace headroom::reading
