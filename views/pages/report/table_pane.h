#pragma once

#include "core/report/report.h"
#include "views/editors/widgets.h"

namespace headroom {

// A result table on a card: sortable, filterable, copied with Ctrl+C and saved as CSV.
class TablePane : public Card {
    Q_OBJECT

public:
    explicit TablePane(std::shared_ptr<const Table> table);

signals:
    // The first cell of the row that the user moved to.
    void rowPicked(const QString& name);
};

} // namespace headroom
