#pragma once

#include "core/trace/import.h"

#include <QTableWidget>

namespace headroom {

// The first rows of a file, under a picker for the role of each column.
class PreviewTable : public QTableWidget {
    Q_OBJECT

public:
    PreviewTable();

    void showPreview(const ImportPreview& preview, const QMap<QString, QString>& map);

signals:
    // For ReadOptions::map.
    void mapEdited(const QMap<QString, QString>& map);
};

} // namespace headroom
