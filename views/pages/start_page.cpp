#include "views/pages/start_page.h"

#include "views/editors/widgets.h"

#include <QDir>

namespace headroom {
namespace {

constexpr int startWidth = 860;

Card* choice(const QString& title, const QString& text, QPushButton* button)
{
    auto* card = new Card(plainLabel(title, TextStyle::Headline));
    card->column().setContentsMargins(18, 16, 18, 18);
    card->column().setSpacing(10);
    card->column().addWidget(plainLabel(text, TextStyle::Muted));
    card->column().addStretch();
    card->column().addWidget(button, 0, Qt::AlignLeft);
    return card;
}

} // namespace

StartPage::StartPage(QWidget* parent) : QWidget(parent), m_recent(new QVBoxLayout)
{
    auto* sample = new PrimaryButton(tr("Open the Sample"));
    connect(sample, &QPushButton::clicked, this, &StartPage::sampleRequested);
    auto* choices = new QHBoxLayout;
    choices->addWidget(
        choice(tr("Look around"),
               tr("A generated storage tier and application fleet, in three scenarios that fill every page."), sample),
        1);
    choices->addWidget(
        choice(tr("Drop traces here"),
               tr("Request logs, monitoring exports, telemetry or job logs: files, folders or archives."),
               makeButton(tr("Choose Files…"), [this] { emit importRequested(); })),
        1);
    choices->addWidget(choice(tr("Go on"), tr("A saved project, or a scenario file with the traces that it names."),
                              makeButton(tr("Open…"), [this] { emit openRequested({}); })),
                       1);

    auto* logo = new QLabel;
    logo->setPixmap(QIcon(":/icons/headroom-256.png").pixmap(48));
    auto* title = new QHBoxLayout;
    title->addWidget(logo);
    title->addWidget(plainLabel("Headroom", TextStyle::Figure), 1);

    auto* content = new QWidget;
    content->setMaximumWidth(startWidth);
    auto* column = new QVBoxLayout(content);
    column->setSpacing(cardGap);
    column->addStretch(2);
    column->addLayout(title);
    column->addWidget(
        plainLabel(tr("How many servers your traces need, what switching some off saves, and what to buy by when."),
                   TextStyle::Muted));
    column->addSpacing(8);
    column->addLayout(choices);
    column->addSpacing(8);
    column->addLayout(m_recent);
    column->addStretch(3);
    m_recent->setSpacing(4);

    auto* row = new QHBoxLayout(this);
    row->addStretch();
    row->addWidget(content, 1);
    row->addStretch();
}

void StartPage::setRecent(const QStringList& paths)
{
    clearLayout(*m_recent);
    if (!paths.isEmpty())
        m_recent->addWidget(plainLabel(tr("Recent projects"), TextStyle::Heading));
    for (const QString& path : paths) {
        const QFileInfo file(path);
        auto* row = new QHBoxLayout;
        row->setSpacing(cardGap);
        row->addWidget(makeButton(plainCaption(file.completeBaseName()), [this, path] { emit openRequested(path); }));
        row->addWidget(plainLabel(QDir::toNativeSeparators(file.path()), TextStyle::Muted), 1);
        m_recent->addLayout(row);
    }
}

} // namespace headroom
