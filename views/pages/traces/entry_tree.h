#pragma once

#include <QTreeView>

namespace headroom {

// Traces in bold, with their members or files below them. Names that do not fit show in full when hovered.
class EntryTree : public QTreeView {
public:
    // A few words at the right of a row.
    static constexpr int detailRole = Qt::UserRole;

    explicit EntryTree(const QString& name);
};

} // namespace headroom
