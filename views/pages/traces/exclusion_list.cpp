#include "views/pages/traces/exclusion_list.h"

#include "views/editors/widgets.h"
#include "views/pages/traces/ask.h"
#include "views/pages/traces/trace_edits.h"

namespace headroom {
namespace {

QString exclusionText(const Exclusion& exclusion, Clock clock)
{
    const TimeRange range = rangeOf(exclusion);
    return tr("%1 to %2 (%3)")
        .arg(timeText(range.from, clock), timeText(range.to, clock),
             display(exclusion.toS - exclusion.fromS, Quantity::Seconds));
}

// Outward, to a power of ten that is finer than the mouse could point.
Exclusion roundedOut(TimeRange range)
{
    const double perSecond =
        std::pow(10, std::clamp(std::ceil(2 - std::log10(toSeconds(range.to - range.from))), 0.0, 6.0));
    return {std::floor(toSeconds(range.from) * perSecond) / perSecond,
            std::ceil(toSeconds(range.to) * perSecond) / perSecond};
}

} // namespace

void askToExclude(Workspace& workspace, const QString& traceName, TimeRange range, QWidget* parent)
{
    const StoredTrace trace = requireTrace(workspace.project(), traceName);
    const Exclusion marked = roundedOut(range);
    const QString question = tr("Leave %1 out of all of \"%2\".\nWhy? Reports repeat this note.")
                                 .arg(exclusionText(marked, trace.info.clock), traceName);
    askForText(parent, tr("Exclude"), question, {}, [=, &workspace](const QString& note) {
        std::vector<Exclusion> ranges = trace.recipe.exclude;
        ranges.push_back({marked.fromS, marked.toS, note});
        const auto work = [=, &workspace](const Progress& progress) -> Task::Finish {
            trace.data.loadWithout(ranges, progress);
            return [=, &workspace] {
                workspace.edit(tr("Exclude Time Range"),
                               [&](Project& project) { exclusionsOf(project, traceName).push_back(ranges.back()); });
            };
        };
        workspace.start({.channel = "exclude", .label = tr("Excluding a time range"), .owner = parent, .work = work});
    });
}

ExclusionList::ExclusionList(Workspace& workspace) : m_workspace(workspace), m_rows(new QVBoxLayout)
{
    auto* content = new QWidget;
    content->setLayout(m_rows);
    m_rows->setContentsMargins({});
    setWidget(content);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
}

void ExclusionList::showTrace(const StoredTrace& trace)
{
    clearLayout(*m_rows);
    m_rows->addWidget(plainLabel(tr("No study sees an excluded range, and reports list each with its note. To exclude "
                                    "an incident, drag across it in the upper chart."),
                                 TextStyle::Muted));
    for (const Exclusion& range : trace.recipe.exclude) {
        const auto restore = [this, range, name = trace.name] {
            m_workspace.edit(tr("Restore Time Range"),
                             [&](Project& project) { std::erase(exclusionsOf(project, name), range); });
        };
        auto* text = new QVBoxLayout;
        text->addWidget(plainLabel(range.note.isEmpty() ? tr("No note") : range.note, TextStyle::Heading));
        text->addWidget(plainLabel(exclusionText(range, trace.info.clock), TextStyle::Muted));
        auto* row = new QHBoxLayout;
        row->addLayout(text, 1);
        row->addWidget(makeButton(tr("Restore"), restore));
        auto* card = new Card;
        card->column().addLayout(row);
        m_rows->addWidget(card);
    }
    m_rows->addStretch(1);
}

} // namespace headroom
