#include "app/window/page_stack.h"

#include "views/charts/theme.h"
#include "views/pages/compare/compare_page.h"
#include "views/pages/demand/demand_page.h"
#include "views/pages/overview/overview_page.h"
#include "views/pages/servers_page.h"
#include "views/pages/study_page.h"
#include "views/pages/traces/traces_page.h"
#include "views/pages/vms/vms_page.h"
#include "views/pages/workloads_page.h"

#include <QBoxLayout>
#include <QListWidget>
#include <QPainter>
#include <QStackedWidget>
#include <QStyledItemDelegate>

namespace headroom {
namespace {

class SidebarDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        constexpr int margins = 40;
        QFont chosen = option.font;
        chosen.setWeight(QFont::DemiBold);
        return {QFontMetrics(chosen).horizontalAdvance(index.data().toString()) + margins,
                2 * option.fontMetrics.height() + gapAbove(index)};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Theme& theme = themeOf(option.palette);
        const QRect area = option.rect.adjusted(8, gapAbove(index) + 1, -8, -1);
        const bool isChosen = option.state.testFlag(QStyle::State_Selected);
        const bool hasKeys = option.state.testFlags(QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        if (gapAbove(index) > 0 && index.row() > 0)
            painter->fillRect(QRect(area.left() + 4, option.rect.top() + gapAbove(index) / 2, area.width() - 8, 1),
                              theme.line);
        if (isChosen || option.state.testFlag(QStyle::State_MouseOver)) {
            painter->setPen(hasKeys ? QPen(theme.accent) : QPen(Qt::NoPen));
            painter->setBrush(theme.tint(isChosen ? theme.accent : theme.mutedText, isChosen ? 0.15 : 0.08));
            painter->drawRoundedRect(area, 5, 5);
        }
        QFont font = option.font;
        font.setWeight(isChosen ? QFont::DemiBold : QFont::Normal);
        painter->setFont(font);
        painter->setPen(isChosen ? theme.accent : theme.text);
        painter->drawText(area.adjusted(12, 0, 0, 0), Qt::AlignVCenter, index.data().toString());
        painter->restore();
    }

private:
    static int gapAbove(const QModelIndex& index) { return PageStack::entries()[index.row()].startsGroup ? 11 : 0; }
};

template <class Page>
QWidget* makePage(Workspace& workspace)
{
    return new Page(workspace);
}

} // namespace

const std::vector<PageStack::Entry>& PageStack::entries()
{
    static const std::vector<Entry> all = [] {
        std::vector<Entry> pages{{"overview", tr("Overview"), makePage<OverviewPage>, true},
                                 {"traces", tr("Traces"), makePage<TracesPage>, true},
                                 {"vms", tr("VMs"), makePage<VmsPage>},
                                 {"workloads", tr("Workloads"), makePage<WorkloadsPage>},
                                 {"demand", tr("Demand"), makePage<DemandPage>},
                                 {"servers", tr("Servers"), makePage<ServersPage>}};
        for (const Study& study : studies())
            if (study.page == study.key)
                pages.push_back({study.key, study.title,
                                 [&study](Workspace& workspace) { return new StudyPage(workspace, study.key); },
                                 &study == &studies().front()});
        pages.push_back({"compare", tr("Compare"), makePage<ComparePage>, true});
        return pages;
    }();
    return all;
}

PageStack::PageStack(Workspace& workspace, QWidget* above)
    : m_workspace(workspace), m_sidebar(new QListWidget), m_stack(new QStackedWidget)
{
    m_sidebar->setObjectName("sidebar");
    m_sidebar->setAccessibleName(tr("Pages"));
    m_sidebar->setItemDelegate(new SidebarDelegate(m_sidebar));
    m_sidebar->setFrameShape(QFrame::NoFrame);
    m_sidebar->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_sidebar->viewport()->setAttribute(Qt::WA_Hover);
    for (const Entry& entry : entries())
        m_sidebar->addItem(entry.title);
    m_sidebar->setFixedWidth(m_sidebar->sizeHintForColumn(0));
    connect(m_sidebar, &QListWidget::currentRowChanged, this, &PageStack::build);

    auto* column = new QVBoxLayout;
    column->addWidget(above);
    column->addWidget(m_stack, 1);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(0);
    row->addWidget(m_sidebar);
    row->addLayout(column, 1);
}

void PageStack::showPage(const QString& key)
{
    m_sidebar->setFocus(); // or it would pass to the page's first button
    const Study* study = findStudy(key);
    const auto found = std::ranges::find(entries(), study ? study->page : key, &Entry::key);
    m_sidebar->setCurrentRow(found == entries().end() ? 0 : static_cast<int>(found - entries().begin()));
    if (auto* studyPage = qobject_cast<StudyPage*>(page()); studyPage && study)
        studyPage->showStudy(*study);
}

QWidget* PageStack::page() const
{
    return m_stack->currentWidget();
}

void PageStack::build(int row)
{
    if (row < 0)
        return;
    QWidget*& built = m_pages[row];
    if (!built) {
        built = entries()[row].make(m_workspace);
        m_stack->addWidget(built);
    }
    m_stack->setCurrentWidget(built);
}

} // namespace headroom
