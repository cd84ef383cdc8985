#include "views/pages/empty_state.h"

#include "views/editors/widgets.h"
#include "views/editors/workspace.h"

namespace headroom {

EmptyState::EmptyState(QWidget* parent)
    : QWidget(parent),
      m_title(plainLabel({}, TextStyle::Headline)),
      m_text(plainLabel({}, TextStyle::Muted)),
      m_button(new PrimaryButton)
{
    auto* column = new QVBoxLayout;
    column->setSpacing(cardGap);
    column->addStretch(2);
    for (QLabel* label : {m_title, m_text}) {
        label->setAlignment(Qt::AlignCenter);
        column->addWidget(label);
    }
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    column->addWidget(m_button, 0, Qt::AlignHCenter);
    column->addStretch(3);

    auto* row = new QHBoxLayout(this);
    row->addStretch(1);
    row->addLayout(column, 3);
    row->addStretch(1);
    // A copy, as acting may set another message.
    connect(m_button, &QPushButton::clicked, this, [this] { std::function<void()>{m_act}(); });
    m_button->setObjectName("remedy");
}

void EmptyState::setMessage(const QString& title, const QString& text, const Remedy& remedy)
{
    m_title->setText(title);
    m_text->setText(text);
    m_button->setText(remedy.button);
    m_button->setHidden(remedy.button.isEmpty());
    m_act = remedy.act;
}

EmptyState::Remedy importRemedy(Workspace& workspace)
{
    return {EmptyState::tr("Import Traces…"), [&workspace] { emit workspace.importRequested({}); }};
}

} // namespace headroom
