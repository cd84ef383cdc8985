#pragma once

#include "core/trace/import.h"

#include <QTableWidget>

class QComboBox;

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

protected:
    void updateGeometries() override;
    void scrollContentsBy(int dx, int dy) override;

private:
    void fillColumn(int column);
    QComboBox* makePicker(int column);
    void offerRoles(QComboBox& picker, int column) const;
    // Columns get their cells and pickers only as they come into view, since a file may have hundreds.
    void showColumnsInView();

    ImportPreview m_preview;
    QMap<QString, QString> m_map;
    std::map<int, QComboBox*> m_pickers; // by column; they outlive a preview, so that the focus stays
};

} // namespace headroom
