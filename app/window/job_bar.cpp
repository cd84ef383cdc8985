#include "app/window/job_bar.h"

#include "app/window/job_runner.h"
#include "views/editors/widgets.h"

#include <QProgressBar>

namespace headroom {

QWidget* makeJobBar(JobRunner& jobs)
{
    constexpr int barSteps = 1000;
    QLabel* text = plainLabel({}, TextStyle::Muted);
    text->setWordWrap(false);
    auto* bar = new QProgressBar;
    bar->setAccessibleName(tr("Progress"));
    bar->setRange(0, barSteps);
    bar->setTextVisible(false);
    bar->setFixedSize(160, 8);
    QPushButton* cancel = makeButton(tr("Cancel"), [&jobs] { jobs.cancelLabelled(); });

    auto* row = new QHBoxLayout;
    row->setSpacing(10);
    row->addWidget(text);
    row->addWidget(bar);
    row->addWidget(cancel);
    auto* card = new Card;
    card->column().setContentsMargins(12, 6, 6, 6);
    card->column().addLayout(row);
    auto* widget = new QWidget;
    auto* frame = new QHBoxLayout(widget);
    frame->setContentsMargins(0, 0, pageMargin, 8);
    frame->addWidget(card);

    const auto refresh = [=, &jobs] {
        const JobRunner::Status status = jobs.status();
        text->setText(status.running > 1 ? tr("%1 (and %2 more)").arg(status.text, QString::number(status.running - 1))
                                         : status.text);
        bar->setValue(qRound(status.done * barSteps));
        widget->setVisible(status.running > 0);
    };
    widget->hide();
    QObject::connect(&jobs, &JobRunner::statusChanged, widget, refresh);
    return widget;
}

} // namespace headroom
