#include "views/pages/traces/trace_list.h"

#include "core/study/trace_report.h"
#include "views/pages/traces/entry_tree.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QSortFilterProxyModel>
#include <QStandardItemModel>

namespace headroom {
namespace {

TraceList::Pick pickAt(const QModelIndex& index)
{
    if (index.parent().isValid())
        return {index.parent().data().toString(), index.data().toString()};
    return {index.data().toString(), {}};
}

QModelIndex childNamed(const QAbstractItemModel& model, const QModelIndex& parent, const QString& name)
{
    return model.match(model.index(0, 0, parent), Qt::DisplayRole, name, 1, Qt::MatchExactly).value(0);
}

QModelIndex indexOfPick(const QAbstractItemModel& model, const TraceList::Pick& pick)
{
    const QModelIndex trace = childNamed(model, {}, pick.trace);
    return pick.member.isEmpty() || !trace.isValid() ? trace : childNamed(model, trace, pick.member);
}

} // namespace

TraceList::TraceList(QWidget* parent)
    : QWidget(parent),
      m_filter(new QLineEdit),
      m_tree(new EntryTree(tr("Traces"))),
      m_model(new QStandardItemModel(this)),
      m_shown(new QSortFilterProxyModel(this))
{
    m_shown->setSourceModel(m_model);
    m_shown->setFilterCaseSensitivity(Qt::CaseInsensitive);
    m_shown->setRecursiveFilteringEnabled(true);
    m_shown->setAutoAcceptChildRows(true);

    m_filter->setObjectName("traceFilter");
    m_filter->setPlaceholderText(tr("Filter"));
    m_filter->setAccessibleName(tr("Filter traces and their members"));
    m_filter->setClearButtonEnabled(true);
    m_tree->setObjectName("traceTree");
    m_tree->setModel(m_shown);
    m_tree->setSelectionMode(QAbstractItemView::ExtendedSelection);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_filter);
    layout->addWidget(m_tree);
    connect(m_filter, &QLineEdit::textChanged, this, &TraceList::filter);
    connect(m_tree->selectionModel(), &QItemSelectionModel::selectionChanged, this, &TraceList::readPicks);
}

void TraceList::setTraces(const std::vector<StoredTrace>& traces)
{
    QList<std::pair<QString, QByteArray>> listed;
    for (const StoredTrace& trace : traces)
        listed.emplace_back(trace.name, trace.info.hash);
    if (listed == m_listed)
        return;
    const auto [changed, was] = std::ranges::mismatch(listed, m_listed);
    if (!m_listed.isEmpty() && changed != listed.end() && listed.size() >= m_listed.size() &&
        (was == m_listed.end() || was->first != changed->first)) {
        m_picks = {{changed->first, {}}};
        m_filter->clear();
    }
    m_listed = listed;

    const QScopedValueRollback rearranging(m_rearranging, true);
    fill(traces);
    std::erase_if(m_picks, [&](const Pick& pick) { return !indexOfPick(*m_model, pick).isValid(); });
    if (m_picks.empty() && !traces.empty())
        m_picks = {{traces.front().name, {}}};
    showPicks();
}

void TraceList::fill(const std::vector<StoredTrace>& traces)
{
    m_shown->setSourceModel(nullptr);
    m_model->clear();
    for (const StoredTrace& trace : traces) {
        auto* item = new QStandardItem(trace.name);
        item->setData(contentsOf(trace.info), EntryTree::detailRole);
        if (trace.info.members.size() > 1) {
            for (const QString& member : trace.info.members)
                item->appendRow(new QStandardItem(member));
        }
        m_model->appendRow(item);
    }
    m_shown->setSourceModel(m_model);
}

void TraceList::filter(const QString& text)
{
    // Starting afresh is far quicker than moving thousands of scattered rows in and out.
    const QScopedValueRollback rearranging(m_rearranging, true);
    m_shown->setSourceModel(nullptr);
    m_shown->setFilterFixedString(text);
    m_shown->setSourceModel(m_model);
    if (!text.isEmpty())
        m_tree->expandAll();
    showPicks();
}

void TraceList::showPicks()
{
    for (const Pick& pick : m_picks) {
        const QModelIndex index = indexOfPick(*m_shown, pick);
        // One trace's members must not push the other traces out of sight unasked.
        if (index.parent().isValid() || m_listed.size() == 1)
            m_tree->expand(index.parent().isValid() ? index.parent() : index);
        m_tree->selectionModel()->setCurrentIndex(index, QItemSelectionModel::Select | QItemSelectionModel::Rows);
    }
}

void TraceList::readPicks()
{
    constexpr std::size_t mostPicks = 64; // more than are ever drawn
    if (m_rearranging)
        return;
    std::vector<Pick> picks;
    for (const QItemSelectionRange& range : m_tree->selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom() && picks.size() < mostPicks; ++row)
            picks.push_back(pickAt(m_shown->index(row, 0, range.parent())));
    }
    if (!picks.empty() && picks != m_picks) {
        m_picks = std::move(picks);
        emit picked();
    }
}

} // namespace headroom
