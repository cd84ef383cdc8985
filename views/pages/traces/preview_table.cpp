#include "views/pages/traces/preview_table.h"

#include "views/editors/widgets.h"

#include <QComboBox>
#include <QHeaderView>
#include <QScrollBar>

namespace headroom {
namespace {

constexpr int pickerInset = 4;

QString columnTitle(const PreviewColumn& column, int index)
{
    return column.name.isEmpty() ? QString::number(index + 1) : column.name;
}

QString roleText(const PreviewColumn& column)
{
    return column.unit.isEmpty() ? column.role : tr("%1, in %2").arg(column.role, column.unit);
}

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

    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignTop);
    horizontalHeader()->setFixedHeight(horizontalHeader()->fontMetrics().height() + QComboBox().sizeHint().height() +
                                       4 * pickerInset);
}

void PreviewTable::showPreview(const ImportPreview& preview, const QMap<QString, QString>& map)
{
    setRowCount(0);
    if (preview.file != m_preview.file)
        horizontalScrollBar()->setValue(0);
    m_preview = preview;
    m_map = map;
    setColumnCount(static_cast<int>(preview.columns.size()));
    const QFontMetrics metrics = fontMetrics();
    const int line = metrics.height();
    QStringList titles;
    for (int column = 0; column < columnCount(); ++column) {
        titles << columnTitle(preview.columns[column], column);
        QString longest = titles.back();
        for (const QStringList& row : preview.rows)
            longest = std::ranges::max(longest, row.value(column), {}, &QString::size);
        const int picker = metrics.horizontalAdvance(roleText(preview.columns[column])) + 3 * line;
        setColumnWidth(column, std::clamp(std::max(metrics.horizontalAdvance(longest.left(60)) + line, picker),
                                          7 * line, 20 * line));
    }
    setHorizontalHeaderLabels(titles);
    setRowCount(static_cast<int>(preview.rows.size()));
    for (const auto& [column, picker] : m_pickers) {
        picker->setVisible(column < columnCount());
        if (column < columnCount())
            offerRoles(*picker, column);
    }
    updateGeometries();
}

void PreviewTable::updateGeometries()
{
    QTableWidget::updateGeometries();
    showColumnsInView();
}

void PreviewTable::scrollContentsBy(int dx, int dy)
{
    QTableWidget::scrollContentsBy(dx, dy);
    showColumnsInView();
}

void PreviewTable::showColumnsInView()
{
    if (columnCount() != std::ssize(m_preview.columns))
        return; // between two previews
    for (int column = 0; column < columnCount(); ++column) {
        const int left = columnViewportPosition(column);
        if (left + columnWidth(column) > 0 && left < viewport()->width()) {
            fillColumn(column);
            if (!m_pickers.contains(column))
                m_pickers[column] = makePicker(column);
        }
        if (const auto found = m_pickers.find(column); found != m_pickers.end()) {
            const int height = found->second->sizeHint().height();
            found->second->setGeometry(left + pickerInset, horizontalHeader()->height() - height - pickerInset - 1,
                                       columnWidth(column) - pickerInset, height);
        }
    }
}

void PreviewTable::fillColumn(int column)
{
    for (int row = 0; row < rowCount() && !item(row, column); ++row) {
        auto* cell = new QTableWidgetItem(m_preview.rows[row].value(column));
        if (m_preview.columns[column].role.isEmpty() && !m_preview.roles.isEmpty())
            cell->setForeground(palette().placeholderText());
        setItem(row, column, cell);
    }
}

QComboBox* PreviewTable::makePicker(int column)
{
    auto* picker = new QComboBox(horizontalHeader()->viewport());
    picker->setCursor(Qt::ArrowCursor);
    offerRoles(*picker, column);
    connect(picker, &QComboBox::activated, this, [=, this] {
        if (const QString role = picker->currentData().toString(); role != m_preview.columns[column].role)
            emit mapEdited(remapped(m_map, m_preview.columns, column, role));
    });
    picker->show();
    return picker;
}

void PreviewTable::offerRoles(QComboBox& picker, int column) const
{
    const PreviewColumn& shown = m_preview.columns[column];
    picker.setAccessibleName(tr("Role of %1").arg(columnTitle(shown, column)));
    picker.clear();
    picker.addItem(m_preview.roles.isEmpty() ? QString() : tr("Not used"));
    for (const QString& role : m_preview.roles)
        picker.addItem(role == shown.role ? roleText(shown) : role, role);
    picker.setCurrentIndex(static_cast<int>(m_preview.roles.indexOf(shown.role)) + 1);
    // A map made from the first columns of a wider file would drop the rest.
    picker.setEnabled(!m_preview.roles.isEmpty() && columnCount() < ImportPreview::mostColumns);
}

} // namespace headroom
