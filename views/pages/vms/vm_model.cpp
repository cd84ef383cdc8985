#include "views/pages/vms/vm_model.h"

#include "core/editing/vm_edits.h"
#include "views/charts/theme.h"
#include "views/editors/widgets.h"

#include <QApplication>

namespace headroom {
namespace {

QString vmCellText(const Value& value, bool isExact)
{
    if (const auto* number = std::get_if<double>(&value))
        return isExact ? exactText(*number) : QString("%L1").arg(std::round(*number * 1000) / 1000, 0, 'g', 12);
    return value == Value() ? QString() : std::get<QString>(value);
}

// Text with its numbers padded, so that "web-2" comes before "web-10".
Value vmSortKey(const Value& value)
{
    constexpr qsizetype digits = 10;
    const auto* const text = std::get_if<QString>(&value);
    if (!text)
        return value;
    QString key;
    for (auto at = text->begin(); at != text->end();) {
        const auto end = std::find_if_not(at, text->end(), [](QChar each) { return each.isDigit(); });
        if (end == at)
            key += (at++)->toCaseFolded();
        else
            key += QString(at, end - at).rightJustified(digits, '0');
        at = std::max(at, end);
    }
    return key;
}

} // namespace

VmModel::VmModel(Workspace& workspace, QObject* parent) : QAbstractTableModel(parent), m_workspace(workspace) {}

void VmModel::setList(std::shared_ptr<const VmList> list)
{
    std::vector<VmColumn> columns = vmColumns(*list);
    const bool keepsColumns = std::ranges::equal(columns, m_columns, {}, &VmColumn::title, &VmColumn::title);
    const bool keepsCells =
        keepsColumns && std::ranges::equal(list->vms, m_list->vms, {}, &ListedVm::vm, &ListedVm::vm);
    if (!keepsCells)
        beginResetModel();
    m_list = std::move(list);
    m_columns = std::move(columns);
    if (!keepsCells) {
        arrange();
        endResetModel();
    } else if (rowCount() > 0) {
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    }
}

void VmModel::setFilter(const VmFilter& filter)
{
    beginResetModel();
    m_filter = filter;
    arrange();
    endResetModel();
}

void VmModel::sort(int column, Qt::SortOrder order)
{
    m_sortColumn = column;
    m_order = order;
    setFilter(m_filter);
}

bool VmModel::passes(const ListedVm& vm) const
{
    const auto isShown = [&] {
        using enum VmFilter::Show;
        switch (m_filter.show) {
        case Counted:
            return vm.isCounted();
        case Off:
            return !vm.vm->running;
        case LeftOut:
            return vm.edit.leaveOut;
        case Changed:
            return vm.isChanged();
        case Unsized:
            return vm.lacksSize;
        case Unmeasured:
            return vm.isCounted() && vm.usage.isEmpty();
        case All:
            break;
        }
        return true;
    };
    const auto holdsText = [&](const VmColumn& column) {
        return !column.isNumber && vmCellText(column.value(vm), true).contains(m_filter.text, Qt::CaseInsensitive);
    };
    return isShown() && (!m_filter.cluster || vm.vm->cluster == *m_filter.cluster) &&
           (m_filter.text.isEmpty() || std::ranges::any_of(m_columns, holdsText));
}

// Empty cells come last in either order.
void VmModel::arrange()
{
    const bool isSorted = m_sortColumn >= 0 && m_sortColumn < columnCount();
    std::vector<Value> keys(isSorted ? m_list->vms.size() : 0);
    m_rows.clear();
    for (int place = 0; place < std::ssize(m_list->vms); ++place) {
        if (!passes(m_list->vms[place]))
            continue;
        m_rows.push_back(place);
        if (isSorted)
            keys[place] = vmSortKey(m_columns[m_sortColumn].value(m_list->vms[place]));
    }
    if (!isSorted)
        return;
    std::ranges::stable_sort(m_rows, [&](int left, int right) {
        if (keys[left].index() != keys[right].index())
            return keys[left].index() > keys[right].index();
        return m_order == Qt::AscendingOrder ? keys[left] < keys[right] : keys[right] < keys[left];
    });
}

QStringList VmModel::choices(const QModelIndex& index) const
{
    const VmColumn& column = m_columns[index.column()];
    return column.choices ? column.choices(vmAt(index.row())) : QStringList();
}

int VmModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int VmModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
}

QVariant VmModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const ListedVm& vm = vmAt(index.row());
    const VmColumn& column = m_columns[index.column()];
    const auto isLacking = [&] { return vm.lacksSize && column.isNeeded && column.value(vm) == Value(); };
    const auto isEdited = [&] { return column.edited && column.edited(vm) != Value(); };
    const QPalette palette = QApplication::palette();
    const Theme& theme = themeOf(palette);
    switch (role) {
    case Qt::DisplayRole:
        return isLacking() ? tr("needed") : vmCellText(column.value(vm), false);
    case Qt::EditRole:
        return vmCellText(column.edited && !column.isNumber ? column.edited(vm) : column.value(vm), true);
    case exactRole:
        return vmCellText(column.value(vm), true);
    case Qt::ForegroundRole:
        if (isLacking() || isEdited())
            return isEdited() ? theme.accent : theme.alarm;
        return vm.isCounted() ? QVariant() : theme.mutedText;
    case Qt::FontRole:
        return isEdited() ? QFont(QApplication::font().families(), -1, QFont::DemiBold) : QVariant();
    case Qt::ToolTipRole:
        if (isEdited() && column.isNumber) {
            const QString listed = vmCellText(column.value({.vm = vm.vm, .size = vm.vm->size}), false);
            return listed.isEmpty() ? tr("The inventory has none.") : tr("The inventory has %1.").arg(listed);
        }
        return {};
    case Qt::TextAlignmentRole:
        return headerData(index.column(), Qt::Horizontal, role);
    default:
        return {};
    }
}

QVariant VmModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation == Qt::Vertical || section < 0 || section >= columnCount())
        return {};
    const VmColumn& column = m_columns[section];
    if (role == Qt::TextAlignmentRole)
        return (Qt::AlignVCenter | (column.isNumber ? Qt::AlignRight : Qt::AlignLeft)).toInt();
    if (role == Qt::ToolTipRole)
        return plainTooltip(column.help);
    return role == Qt::DisplayRole ? column.title : QVariant();
}

Qt::ItemFlags VmModel::flags(const QModelIndex& index) const
{
    const bool isTyped = index.isValid() && m_columns[index.column()].parse;
    return QAbstractTableModel::flags(index) | (isTyped ? Qt::ItemIsEditable : Qt::NoItemFlags);
}

void VmModel::changeIn(QJsonObject& scenario, const Rows& rows, const VmChange& apply) const
{
    std::vector<VmKey> keys;
    for (const int row : rows)
        keys.push_back({vmAt(row).source, vmAt(row).vm->name});
    editVms(scenario, keys, [&](std::size_t which, VmEdit& edit) { apply(vmAt(rows[which]), edit); });
}

void VmModel::change(const QString& label, const Rows& rows, const VmChange& apply)
{
    m_workspace.attempt(
        [&] { m_workspace.editScenario(label, [&](QJsonObject& json) { changeIn(json, rows, apply); }); });
}

void VmModel::fill(const std::map<int, Rows>& rowsByColumn, const QString& text)
{
    m_workspace.attempt([&] {
        m_workspace.editScenario(tr("Change VMs"), [&](QJsonObject& json) {
            for (const auto& [column, rows] : rowsByColumn) {
                if (m_columns[column].parse)
                    changeIn(json, rows, m_columns[column].parse(text));
            }
        });
    });
}

void VmModel::pinWhereTheyAre(const Rows& rows)
{
    std::vector<QSet<QString>> hosts;
    for (const VmList::Source& source : m_list->sources) {
        const QStringList names = hostNames(source.trace->as<Inventory>());
        hosts.emplace_back(names.begin(), names.end());
    }
    QStringList homeless;
    change(tr("Pin VMs"), rows, [&](const ListedVm& vm, VmEdit& edit) {
        if (hosts[vm.source].contains(vm.vm->host))
            edit.pin = vm.vm->host;
        else
            homeless << vm.vm->name;
    });
    if (!homeless.isEmpty())
        emit m_workspace.errorRaised(
            tr("These VMs are on no host that the inventory lists, and were not pinned: %1.").arg(listed(homeless)));
}

void VmModel::group(const Rows& rows, QStringList VmEdit::* kind)
{
    QSet<QString> taken;
    for (const ListedVm& vm : m_list->vms) {
        for (const QString& name : vm.edit.*kind + vm.apartRules + vm.togetherRules)
            taken << name;
    }
    const bool isApart = kind == &VmEdit::keepApart;
    const QString name = unusedName(isApart ? tr("apart") : tr("together"), taken.values());
    change(isApart ? tr("Keep VMs Apart") : tr("Keep VMs Together"), rows,
           [&](const ListedVm& /*vm*/, VmEdit& edit) { edit.*kind << name; });
}

void VmModel::setLeftOut(const Rows& rows, bool isLeftOut)
{
    change(isLeftOut ? tr("Leave VMs Out") : tr("Put VMs Back"), rows,
           [&](const ListedVm& /*vm*/, VmEdit& edit) { edit.leaveOut = isLeftOut; });
}

void VmModel::clearChanges(const Rows& rows)
{
    change(tr("Clear Changes to VMs"), rows, [](const ListedVm& /*vm*/, VmEdit& edit) { edit = {}; });
}

} // namespace headroom
