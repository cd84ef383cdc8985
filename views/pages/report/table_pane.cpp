#include "views/pages/report/table_pane.h"

#include "core/base/text.h"
#include "core/report/writers.h"
#include "views/charts/save_as.h"
#include "views/pages/report/table_model.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QLineEdit>
#include <QResizeEvent>
#include <QScrollBar>
#include <QTableView>

#include <numeric>

namespace headroom {
namespace {

constexpr int mostVisibleRows = 14;
constexpr int mostWrappedRows = 40;
constexpr int rowPadding = 10;
constexpr int leastSentenceLength = 25;

// As tall as its rows, up to a limit, so that the page scrolls and small tables do not.
class FittedTableView : public QTableView {
public:
    explicit FittedTableView(int rows) : m_rows(rows)
    {
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        connect(horizontalScrollBar(), &QScrollBar::rangeChanged, this, &QWidget::updateGeometry);
        connect(verticalHeader(), &QHeaderView::sectionResized, this, &QWidget::updateGeometry);
    }

    QSize minimumSizeHint() const override { return sizeHint(); }
    QSize sizeHint() const override
    {
        const int scrollBar = horizontalScrollBar()->maximum() > 0 ? horizontalScrollBar()->sizeHint().height() : 0;
        const int rows = m_rows <= mostVisibleRows ? verticalHeader()->length()
                                                   : mostVisibleRows * verticalHeader()->defaultSectionSize();
        return {200, horizontalHeader()->sizeHint().height() + rows + scrollBar + 2 * frameWidth()};
    }

    // Sentences then wrap, in columns that give up width before the table would scroll sideways.
    void wrapSentences()
    {
        for (int column = 0; column < model()->columnCount(); ++column)
            m_wantedWidths << columnWidth(column);
        setWordWrap(true);
        verticalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    }

protected:
    void resizeEvent(QResizeEvent* event) override
    {
        QTableView::resizeEvent(event);
        if (event->size().width() == event->oldSize().width())
            return;
        int excess = std::accumulate(m_wantedWidths.begin(), m_wantedWidths.end(), -viewport()->width());
        for (int column = 0; column < m_wantedWidths.size(); ++column) {
            const int least = std::max(leastSentenceLength * fontMetrics().averageCharWidth(),
                                       horizontalHeader()->sectionSizeHint(column));
            const int givenUp = std::max(0, std::min(excess, m_wantedWidths[column] - least));
            setColumnWidth(column, m_wantedWidths[column] - givenUp);
            excess -= givenUp;
        }
    }

    // Only a row with a sentence in it is worth measuring.
    int sizeHintForRow(int row) const override
    {
        for (int column = 0; column < model()->columnCount(); ++column)
            if (model()->index(row, column).data().toString().size() > leastSentenceLength)
                return QTableView::sizeHintForRow(row) + rowPadding;
        return verticalHeader()->defaultSectionSize();
    }

private:
    int m_rows;
    QList<int> m_wantedWidths; // if it wraps
};

} // namespace

TablePane::TablePane(std::shared_ptr<const Table> table)
{
    setObjectName(table->key);
    auto* model = new TableModel(table, this);
    auto* view = new FittedTableView(model->rowCount());
    view->setModel(model);
    view->setObjectName(table->key);
    view->setAccessibleName(table->title);
    view->setSelectionBehavior(QTableView::SelectRows);
    view->setFrameShape(QFrame::NoFrame);
    setUpTable(*view);
    widenColumns(*view, *model);
    const bool endsInText = !table->columns.empty() && table->columns.back().unit.quantity == Quantity::Text;

    if (endsInText) {
        // A closing sentence takes the room that is left.
        const int last = model->columnCount() - 1;
        view->setColumnWidth(last, std::min(view->columnWidth(last), 30 * view->fontMetrics().averageCharWidth()));
    }
    if (model->rowCount() <= mostWrappedRows)
        view->wrapSentences();
    view->horizontalHeader()->setStretchLastSection(endsInText);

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
        filter->setMinimumWidth(11 * fontMetrics().height());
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
