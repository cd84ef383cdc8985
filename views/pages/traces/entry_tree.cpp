#include "views/pages/traces/entry_tree.h"

#include "views/editors/widgets.h"

#include <QHelpEvent>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QToolTip>

namespace headroom {
namespace {

constexpr int entryPadding = 6;

class EntryDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& given, const QModelIndex& index) const override
    {
        QStyleOptionViewItem option = given;
        initStyleOption(&option, index);
        option.state &= ~QStyle::State_HasFocus;
        const QString detail = index.data(EntryTree::detailRole).toString();
        const QStyle& style = *option.widget->style();
        const int room = style.subElementRect(QStyle::SE_ItemViewItemText, &option, option.widget).width() -
                         given.fontMetrics.horizontalAdvance(detail) - 2 * entryPadding;
        option.text = QFontMetrics(option.font).elidedText(option.text, Qt::ElideMiddle, room);
        style.drawControl(QStyle::CE_ItemViewItem, &option, painter, option.widget);
        painter->setPen(option.palette.placeholderText().color());
        painter->drawText(option.rect.adjusted(0, 0, -entryPadding, 0), Qt::AlignRight | Qt::AlignVCenter, detail);
    }

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override
    {
        return {0, option.fontMetrics.height() + entryPadding};
    }

    bool helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& /*option*/,
                   const QModelIndex& index) override
    {
        const QVariant tip = index.data(Qt::ToolTipRole);
        QToolTip::showText(event->globalPos(), plainTooltip((tip.isValid() ? tip : index.data()).toString()), view);
        return true;
    }

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::initStyleOption(option, index);
        if (!index.parent().isValid())
            option->font.setWeight(QFont::DemiBold);
    }
};

} // namespace

EntryTree::EntryTree(const QString& name)
{
    setAccessibleName(name);
    setItemDelegate(new EntryDelegate(this));
    setHeaderHidden(true);
    setUniformRowHeights(true);
    setIndentation(fontMetrics().height());
    setEditTriggers(NoEditTriggers);
}

} // namespace headroom
