#include "views/pages/traces/preview_table.h"

#include "views/editors/widgets.h"

#include <QHeaderView>

namespace headroom {
namespace {

constexpr int mostPreviewColumns = 200;

// By name where that is clear, so that the recipe survives columns that move.
QString columnKey(const std::vector<PreviewColumn>& columns, int column)
{
    const QString& name = columns[column].name;
    bool isNumber = false;
    name.toInt(&isNumber);
    const bool isClear = !name.isEmpty() && !isNumber && !name.contains('+') &&
                         std::ranges::count(columns, name, &PreviewColumn::name) == 1;
    return isClear ? name : QString::number(column + 1);
}

// The map with one column given another role. An empty role takes the column out of use.
QMap<QString, QString> remapped(QMap<QString, QString> map, const std::vector<PreviewColumn>& columns, int column,
                                const QString& role)
{
    const auto othersWith = [&](const QString& shared) {
        QStringList keys;
        for (int other = 0; other < std::ssize(columns); ++other) {
            if (other != column && columns[other].role == shared)
                keys << columnKey(columns, other);
        }
        return keys;
    };
    if (const QString& before = columns[column].role; !before.isEmpty())
        map[before] = othersWith(before).join('+');
    // A file may have many series, and several columns may make up a name. Any other role moves.
    const bool isShared = role == "value" || role == "workload" || role == "name";
    if (!role.isEmpty())
        map[role] = ((isShared ? othersWith(role) : QStringList()) << columnKey(columns, column)).join('+');
    return map;
}

} // namespace

PreviewTable::PreviewTable()
{
    setObjectName("preview");
    setAccessibleName(tr("Preview"));
    setUpTable(*this);
    setSortingEnabled(false);
    setEditTriggers(NoEditTriggers);
    setSelectionMode(NoSelection);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
}

void PreviewTable::showPreview(const ImportPreview& preview, const QMap<QString, QString>& map)
{
    setRowCount(0);
    setRowCount(static_cast<int>(preview.rows.size()) + 1);
    setColumnCount(std::min(static_cast<int>(preview.columns.size()), mostPreviewColumns));
    for (int column = 0; column < columnCount(); ++column) {
        const auto& [name, role, unit] = preview.columns[column];
        const QString title = name.isEmpty() ? QString::number(column + 1) : name;
        setHorizontalHeaderItem(column,
                                new QTableWidgetItem(unit.isEmpty() ? title : tr("%1, in %2").arg(title, unit)));
        for (int row = 1; row < rowCount(); ++row) {
            auto* cell = new QTableWidgetItem(preview.rows[row - 1].value(column));
            if (role.isEmpty())
                cell->setForeground(palette().placeholderText());
            setItem(row, column, cell);
        }

        auto* picker = new QComboBox;
        picker->setAccessibleName(tr("Role of %1").arg(title));
        picker->addItem(tr("Not used"));
        picker->addItems(preview.roles);
        picker->setCurrentText(role);
        // A map made from the first columns of a wider file would drop the rest.
        picker->setEnabled(!preview.roles.isEmpty() && columnCount() == std::ssize(preview.columns));
        connect(picker, &QComboBox::activated, this, [=, this, columns = preview.columns](int row) {
            emit mapEdited(remapped(map, columns, column, row > 0 ? picker->itemText(row) : QString()));
        });
        setCellWidget(0, column, picker);
    }
    resizeRowToContents(0);
    fitColumns(*this);
}

} // namespace headroom
