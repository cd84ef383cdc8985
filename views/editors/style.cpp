#include "views/editors/style.h"

#include <QApplication>
#include <QComboBox>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>
#include <QTableView>
#include <QToolTip>

namespace headroom {
namespace {

constexpr double cornerRadius = 4;
constexpr int cellPadding = 7;
constexpr int scrollBarWidth = 12;

bool hasKeyboardFocus(const QStyleOption& option)
{
    return option.state.testFlags(QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange);
}

void drawBox(QPainter& painter, const QRect& area, const QColor& border, const QBrush& fill)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(border);
    painter.setBrush(fill);
    painter.drawRoundedRect(QRectF(area).adjusted(0.5, 0.5, -0.5, -0.5), cornerRadius, cornerRadius);
    painter.restore();
}

// A narrow picker still lists its choices in full.
int listWidthOf(const QComboBox& box)
{
    constexpr int choicesRead = 200;
    QString longest;
    for (int index = 0; index < std::min(box.count(), choicesRead); ++index)
        longest = std::ranges::max(longest, box.itemText(index), {}, &QString::size);
    return box.fontMetrics().horizontalAdvance(longest.left(80)) + 2 * cellPadding + scrollBarWidth;
}

class FlatStyle : public QProxyStyle {
public:
    FlatStyle() : QProxyStyle("Fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override
    {
        const Theme& theme = themeOf(option->palette);
        const QColor border = theme.tint(theme.mutedText, 0.4);
        if (element == PE_PanelButtonCommand) {
            QColor fill = option->palette.color(QPalette::Button);
            if (option->state.testAnyFlags(State_Sunken | State_On | State_MouseOver))
                fill =
                    theme.dark ? fill.lighter(120) : fill.darker(option->state.testFlag(State_MouseOver) ? 105 : 110);
            drawBox(*painter, option->rect, hasKeyboardFocus(*option) ? theme.accent : border, fill);
        } else if (element == PE_FrameLineEdit) {
            drawBox(*painter, option->rect, option->state.testFlag(State_HasFocus) ? theme.accent : border,
                    Qt::NoBrush);
        } else if (element == PE_Frame) {
            drawBox(*painter, option->rect, theme.line, Qt::NoBrush);
        } else if (element == PE_FrameTabBarBase) {
            painter->fillRect(QRect(option->rect.bottomLeft(), QSize(option->rect.width(), 1)), theme.line);
        } else if (element != PE_FrameStatusBarItem) {
            QProxyStyle::drawPrimitive(element, option, painter, widget);
            // Fusion outlines a check box in a darker window color, which is lost on a dark window.
            if (element == PE_IndicatorCheckBox && theme.dark)
                drawBox(*painter, option->rect, theme.mutedText, Qt::NoBrush);
        }
    }

    void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override
    {
        const Theme& theme = themeOf(option->palette);
        const QRect& area = option->rect;
        if (const auto* header = qstyleoption_cast<const QStyleOptionHeaderV2*>(option);
            header && element == CE_Header) {
            // The sort arrow stands above the title, so that it takes no width.
            QStyleOptionHeaderV2 part = *header;
            part.sortIndicator = QStyleOptionHeader::None;
            QProxyStyle::drawControl(element, &part, painter, widget);
            part.sortIndicator = header->sortIndicator;
            part.rect = {area.center().x() - 4, area.top() - 3, 9, 9};
            if (part.sortIndicator != QStyleOptionHeader::None)
                drawPrimitive(PE_IndicatorHeaderArrow, &part, painter, widget);
        } else if (element == CE_TabBarTabShape) {
            if (option->state.testAnyFlags(State_Selected | State_MouseOver))
                painter->fillRect(area.adjusted(4, area.height() - 3, -4, 0),
                                  option->state.testFlag(State_Selected) ? theme.accent : theme.line);
        } else if (element == CE_HeaderSection || element == CE_HeaderEmptyArea) {
            painter->fillRect(area, theme.tint(theme.mutedText, 0.07));
            painter->fillRect(area.adjusted(0, area.height() - 1, 0, 0), theme.line);
        } else if (element == CE_ProgressBarGroove) {
            drawBox(*painter, area, theme.line, theme.line);
        } else if (element == CE_Splitter) {
            painter->fillRect(area, Qt::transparent);
        } else {
            QProxyStyle::drawControl(element, option, painter, widget);
        }
    }

    // A scroll bar is a slim handle, without arrows or groove.
    void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                            const QWidget* widget) const override
    {
        if (control != CC_ScrollBar)
            return QProxyStyle::drawComplexControl(control, option, painter, widget);
        const Theme& theme = themeOf(option->palette);
        const bool isInUse = option->state.testAnyFlags(State_MouseOver | State_Sunken);
        const QColor color = theme.tint(theme.mutedText, isInUse ? 0.75 : 0.45);
        painter->fillRect(option->rect, option->palette.window());
        if (const auto* bar = qstyleoption_cast<const QStyleOptionSlider*>(option); bar && bar->minimum == bar->maximum)
            return;
        drawBox(*painter, subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(3, 3, -3, -3), color,
                color);
    }

    QRect subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl part,
                         const QWidget* widget) const override
    {
        if (const auto* box = qobject_cast<const QComboBox*>(widget); box && part == SC_ComboBoxListBoxPopup)
            return {option->rect.topLeft(), option->rect.size().expandedTo({listWidthOf(*box), 0})};
        const auto* bar = qstyleoption_cast<const QStyleOptionSlider*>(option);
        if (control != CC_ScrollBar || !bar)
            return QProxyStyle::subControlRect(control, option, part, widget);
        // Measured as a longer bar, whose arrows lie beyond the ends of this one.
        const QPoint arrow = bar->orientation == Qt::Vertical ? QPoint(0, scrollBarWidth) : QPoint(scrollBarWidth, 0);
        QStyleOptionSlider longer = *bar;
        longer.rect.setBottomRight(bar->rect.bottomRight() + 2 * arrow);
        return QProxyStyle::subControlRect(control, &longer, part, widget).translated(-arrow);
    }

    QRect subElementRect(SubElement element, const QStyleOption* option, const QWidget* widget) const override
    {

        const QRect area = QProxyStyle::subElementRect(element, option, widget);
        return element == SE_LineEditContents ? area.adjusted(3, 0, -3, 0) : area;
    }

    QSize sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contents,
                           const QWidget* widget) const override
    {
        const QSize size = QProxyStyle::sizeFromContents(type, option, contents, widget);
        if (const auto* header = qstyleoption_cast<const QStyleOptionHeader*>(option);
            header && type == CT_HeaderSection)
            return {header->fontMetrics.size(0, header->text).width() + 2 * cellPadding + 2, size.height()};
        if (type == CT_PushButton || type == CT_TabBarTab)
            return size + QSize(type == CT_PushButton ? 10 : 0, 4);
        return type == CT_LineEdit || type == CT_ComboBox || type == CT_MenuItem ? size + QSize(0, 4) : size;
    }

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* data) const override
    {
        // A wheel that scrolls a form must not change the choices that pass under it.
        if (hint == SH_ComboBox_AllowWheelScrolling || hint == SH_DialogButtonBox_ButtonsHaveIcons ||
            hint == SH_ComboBox_Popup || hint == SH_TabBar_AllowWheelScrolling || hint == SH_EtchDisabledText)
            return 0;
        if (hint == SH_Table_GridLineColor && option)
            return static_cast<int>(themeOf(option->palette).line.rgba());
        return QProxyStyle::styleHint(hint, option, widget, data);
    }

    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override
    {
        if (metric == PM_HeaderMargin || (metric == PM_FocusFrameHMargin && qobject_cast<const QTableView*>(widget)))
            return metric == PM_HeaderMargin ? cellPadding : cellPadding - 1;
        if (metric == PM_ScrollBarExtent)
            return scrollBarWidth;
        return metric == PM_TabBarTabShiftVertical ? 0 : QProxyStyle::pixelMetric(metric, option, widget);
    }
};

} // namespace

void applyTheme(const Theme& theme)
{
    if (!dynamic_cast<FlatStyle*>(QApplication::style()))
        QApplication::setStyle(new FlatStyle);

    QPalette palette(theme.surface, theme.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                            QPalette::HighlightedText}) {
        palette.setColor(role, theme.text);
        palette.setColor(QPalette::Disabled, role, theme.tint(theme.text, 0.4));
    }
    palette.setColor(QPalette::Base, theme.surface);
    palette.setColor(QPalette::AlternateBase, theme.tint(theme.mutedText, 0.04));
    palette.setColor(QPalette::ToolTipBase, theme.surface);
    palette.setColor(QPalette::PlaceholderText, theme.mutedText);
    palette.setColor(QPalette::Highlight, theme.tint(theme.accent, theme.dark ? 0.35 : 0.22));
    palette.setColor(QPalette::Link, theme.accent);
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
}

} // namespace headroom
