#pragma once

#include "core/report/report.h"

#include <QAbstractTableModel>

namespace headroom {

// A result table, sorted and filtered by its own row list, which stays quick on 100,000 rows.
class TableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    explicit TableModel(std::shared_ptr<const Table> table, QObject* parent = nullptr);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    // A column of -1 restores the table's own order. Empty cells always come last.
    void sort(int column, Qt::SortOrder order) override;

    // Keeps the rows with `text` in a text cell, or with that number as their first cell.
    void setFilter(const QString& text);
    // These of the shown rows, as a table of their own.
    Table excerpt(const QList<int>& rows) const;

private:
    void arrange();

    std::shared_ptr<const Table> m_table;
    std::vector<int> m_rows;
    QString m_filter;
    int m_sortColumn = -1;
    Qt::SortOrder m_order = Qt::AscendingOrder;
};

} // namespace headroom
