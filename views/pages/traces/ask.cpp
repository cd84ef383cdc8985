#include "views/pages/traces/ask.h"

#include <QInputDialog>

namespace headroom {

void askForText(QWidget* parent, const QString& accept, const QString& question, const QString& offered,
                const std::function<void(const QString&)>& answered)
{
    auto* dialog = new QInputDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(accept);
    dialog->setOkButtonText(accept);
    dialog->setLabelText(question);
    dialog->findChild<QLabel*>()->setTextFormat(Qt::PlainText);
    dialog->setTextValue(offered);
    QObject::connect(dialog, &QInputDialog::textValueSelected, parent,
                     [answered](const QString& text) { answered(text.trimmed()); });
    dialog->open();
}

} // namespace headroom
