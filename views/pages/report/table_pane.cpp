#include "views/pages/report/table_pane.h"

#include "core/base/text.h"
#include "core/report/writers.h"
#include "views/charts/save_as.h"
#include "views/pages/report/table_model.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QLineEdit>
#include <QScrollBar>
#include <QTableView>

namespace headroom {
namespace {

constexpr int mostVisibleRows = 14;

// As tall as its rows, up to a limit, so that the page scrolls and small tables do not.
class FittedTableView : public QTableView {
public:
    explicit FittedTableView(int rows) : m_rows(std::min(rows, mostVisibleRows))
    {
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        connect(horizontalScrollBar(), &QScrollBar::rangeChanged, this, &QWidget::updateGeometry);
    }

    QSize minimumSizeHint() const override { return sizeHint(); }
    QSize sizeHint() const override
    {
        const int scrollBar = horizontalScrollBar()->maximum() > 0 ? horizontalScrollBar()->sizeHint().height() : 0;
        return {200, horizontalHeader()->sizeHint().height() + m_rows * verticalHeader()->defaultSectionSize() +
                         scrollBar + 2 * frameWidth()};
    }

private:
    int m_rows;
};

} // namespace

TablePane::TablePane(std::shared_ptr<const Table> table)
{
    setObjectName(table->key);
    auto* model = new TableModel(table, this);
    auto* view = new FittedTableView(model->rowCount());
    view->setModel(model);
    view->setAccessibleName(table->title);
    view->setSelectionBehavior(QTableView::SelectRows);
    view->setFrameShape(QFrame::NoFrame);
    setUpTable(*view);
    fitColumns(*view);
    view->horizontalHeader()->setStretchLastSection(!table->columns.empty() &&
                                                    table->columns.back().unit.quantity == Quantity::Text);
    connect(view->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& index) { emit rowPicked(index.siblingAtColumn(0).data().toString()); });
    view->setContextMenuPolicy(Qt::ActionsContextMenu);
    view->addAction(tr("Copy Rows"), QKeySequence::Copy, this,
                    [=] {
                        QList<int> rows;
                        for (const QModelIndex& index : view->selectionModel()->selectedRows())
                            rows << index.row();
                        std::ranges::sort(rows);
                        QApplication::clipboard()->setText(toDelimited(model->excerpt(rows), '\t'));
                    })
        ->setShortcutContext(Qt::WidgetShortcut);

    auto* top = new QHBoxLayout;
    top->addWidget(plainLabel(table->title, TextStyle::Heading), 1);
    if (model->rowCount() > mostVisibleRows) {
        auto* filter = new QLineEdit;
        filter->setPlaceholderText(tr("Filter %1").arg(counted(model->rowCount(), tr("%1 row"), tr("%1 rows"))));
        filter->setAccessibleName(tr("Filter %1").arg(table->title));
        filter->setClearButtonEnabled(true);
        connect(filter, &QLineEdit::textChanged, model, &TableModel::setFilter);
        top->addWidget(filter);
    }
    top->addWidget(makeButton(tr("Save CSV…"), [this, table = std::move(table)] {
        saveFileAs(this, table->key + ".csv", [&](const QString& /*path*/) { return toCsv(*table); });
    }));
    column().addLayout(top);
    column().addWidget(view);
}

} // namespace headroom
