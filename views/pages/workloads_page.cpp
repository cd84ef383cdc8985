#include "views/pages/workloads_page.h"

#include "views/editors/record_table.h"
#include "views/editors/widgets.h"
#include "views/pages/page_header.h"

#include <QMenu>
#include <QStackedWidget>

namespace headroom {
namespace {

constexpr double firstSloMs = 200;

// An entry for each of the trace's workloads that the scenario lacks, with the SLO of its last workload.
QJsonArray missingWorkloads(const QJsonArray& workloads, const StoredTrace& trace)
{
    QSet<QString> members;
    QSet<QString> names;
    for (const auto& item : workloads) {
        const QJsonObject workload = item.toObject();
        names << workload["name"].toString();
        if (workload["trace"] == trace.name)
            members << workload["member"].toString();
    }
    QJsonArray missing;
    const double sloMs = workloads.isEmpty() ? firstSloMs : workloads.last()["slo_ms"].toDouble();
    for (const QString& member : trace.info.members)
        if (!members.contains(member) && !members.contains(QString()))
            missing.append(QJsonObject{{"name", names.contains(member) ? trace.name + '/' + member : member},
                                       {"trace", trace.name},
                                       {"member", member},
                                       {"slo_ms", sloMs}});
    return missing;
}

} // namespace

WorkloadsPage::WorkloadsPage(Workspace& workspace, QWidget* parent) : QWidget(parent), m_workspace(workspace)
{
    auto* fromTrace = new QPushButton(tr("Add from Trace"));
    auto* menu = new QMenu(fromTrace);
    fromTrace->setMenu(menu);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] { fillTraceMenu(*menu); });
    auto* table = new RecordTable(workspace, "workloads");
    table->addButton(fromTrace);
    table->setContentsMargins(pageMargin, 4, pageMargin, pageMargin);

    auto* empty = new EmptyState;
    empty->setMessage(tr("No workloads yet"),
                      tr("A workload is a request trace with a latency SLO. Import a request trace, and each workload "
                         "in it is listed here."),
                      tr("Import Traces…"));
    connect(empty, &EmptyState::activated, this, [this] { emit m_workspace.importRequested({}); });

    auto* content = new QStackedWidget;
    content->addWidget(table);
    content->addWidget(empty);
    QLabel* summary = plainLabel({}, TextStyle::Muted);
    QHBoxLayout* header = makePageHeader(tr("Workloads"));
    header->addWidget(summary, 1);
    makePageColumn(this, header)->addWidget(content, 1);

    const auto refresh = [=, this] {
        const qsizetype count = m_workspace.scenario().json["workloads"].toArray().size();
        const auto holdsRequests = [](const StoredTrace& trace) { return trace.info.kind == TraceKind::Requests; };
        const bool isEmpty = count == 0 && std::ranges::none_of(m_workspace.project().traces, holdsRequests);
        content->setCurrentIndex(isEmpty ? 1 : 0);
        summary->setText(isEmpty ? QString()
                                 : tr("%1. Select cells and type to change them all, or paste from a spreadsheet.")
                                       .arg(counted(count, tr("%1 entry"), tr("%1 entries"))));
    };
    refresh();
    connect(&workspace, &Workspace::changed, this, refresh);
}

void WorkloadsPage::fillTraceMenu(QMenu& menu)
{
    menu.clear();
    const QJsonArray workloads = m_workspace.scenario().json["workloads"].toArray();
    for (const StoredTrace& trace : m_workspace.project().traces) {
        const QJsonArray missing =
            trace.info.kind == TraceKind::Requests ? missingWorkloads(workloads, trace) : QJsonArray();
        if (missing.isEmpty())
            continue;
        menu.addAction(plainCaption(trace.name) + " (" + QString::number(missing.size()) + ')', this, [=, this] {
            m_workspace.editScenario(tr("Add Workloads"), [&](QJsonObject& json) {
                QJsonArray all = workloads;
                for (const auto& workload : missing)
                    all.append(workload);
                json["workloads"] = all;
            });
        });
    }
    menu.addSeparator();
    menu.addAction(tr("Import Traces…"), this, [this] { emit m_workspace.importRequested({}); });
}

} // namespace headroom
