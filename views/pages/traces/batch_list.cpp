#include "views/pages/traces/batch_list.h"

#include "views/editors/widgets.h"
#include "views/pages/traces/entry_tree.h"

#include <QStandardItemModel>

namespace headroom {
namespace {

constexpr int pathsRole = EntryTree::detailRole + 1;
constexpr qsizetype mostFilesUnfolded = 8;

QStandardItem* itemOfPaths(const QStringList& paths)
{
    auto* item = new QStandardItem(QFileInfo(QDir::cleanPath(paths.front())).fileName());
    item->setData(paths, pathsRole);
    item->setToolTip(listed(paths));
    return item;
}

} // namespace

BatchList::BatchList()
    : m_tree(new EntryTree(tr("Traces to import"))),
      m_model(new QStandardItemModel(this)),
      m_separate(makeButton(tr("Separate"), [this] { emit separateRequested(); })),
      m_leaveOut(makeButton(tr("Leave Out"), [this] { emit leaveOutRequested(); }))
{
    m_tree->setModel(m_model);
    m_separate->setToolTip(tr("Make a trace of its own from each picked file"));
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_separate);
    buttons->addWidget(m_leaveOut);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(plainLabel(m_tree->accessibleName(), TextStyle::Heading));
    column->addWidget(m_tree);
    column->addLayout(buttons);

    connect(m_tree->selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& index) {
        if (!index.isValid())
            return;
        const bool isFile = index.parent().isValid();
        m_separate->setEnabled(isFile || m_model->hasChildren(index));
        m_leaveOut->setEnabled(isFile || m_model->rowCount() > 1);
        emit picked();
    });
}

void BatchList::setBatches(const ImportBatches& batches)
{
    const int row = static_cast<int>(std::min(pick().batch, batches.size() - 1));
    m_model->clear();
    QStandardItem* troubled = nullptr;
    for (const ImportBatch& batch : batches) {
        QStandardItem* trace = itemOfPaths(batch.paths);
        QStandardItem* named = trace;
        for (const QString& path : batch.paths.size() > 1 ? batch.paths : QStringList()) {
            trace->appendRow(itemOfPaths({path}));
            if (batch.problem.contains(path))
                named = trace->child(trace->rowCount() - 1);
        }
        m_model->appendRow(trace);
        m_tree->setExpanded(trace->index(), batches.size() == 1 || batch.paths.size() <= mostFilesUnfolded);
        relabel(trace->row(), batch);
        if (!troubled && !batch.problem.isEmpty())
            troubled = named;
    }
    m_tree->setCurrentIndex(troubled ? troubled->index() : m_model->index(row, 0));
}

void BatchList::relabel(std::size_t at, const ImportBatch& batch)
{
    QStandardItem& item = *m_model->item(static_cast<int>(at));
    item.setText(batch.name);
    item.setData(batch.kind ? kindName(*batch.kind) : QString(), EntryTree::detailRole);
    item.setIcon(batch.problem.isEmpty() ? QIcon() : style()->standardIcon(QStyle::SP_MessageBoxWarning));
}

BatchList::Pick BatchList::pick() const
{
    const QModelIndex index = m_tree->currentIndex();
    const int row = (index.parent().isValid() ? index.parent() : index).row();
    return {static_cast<std::size_t>(std::max(row, 0)), index.data(pathsRole).toStringList()};
}

} // namespace headroom
