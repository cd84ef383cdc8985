#pragma once

#include "views/pages/traces/import_batch.h"

#include <QWidget>

class QPushButton;
class QStandardItemModel;
class QTreeView;

namespace headroom {

// The traces that an import will make, each with its files.
class BatchList : public QWidget {
    Q_OBJECT

public:
    struct Pick {
        std::size_t batch = 0;
        QStringList paths; // one of its files, or all of them
    };

    BatchList();

    // Picks the first problem, or else stays about where it was.
    void setBatches(const ImportBatches& batches);
    // Follows a change of name or problem.
    void relabel(std::size_t at, const ImportBatch& batch);
    Pick pick() const;

signals:
    void picked();
    void separateRequested();
    void leaveOutRequested();

private:
    QTreeView* m_tree;
    QStandardItemModel* m_model;
    QPushButton* m_separate;
    QPushButton* m_leaveOut;
};

} // namespace headroom
