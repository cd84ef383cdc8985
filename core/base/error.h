#pragma once

#include "core/base/text.h"

#include <stdexcept>

namespace headroom {

// A failure that the user can act on. The message is a sentence that names the file and line, or the field.
class Error : public std::runtime_error {
public:
    // A null character from the user's text would end the message.
    explicit Error(QString message) : std::runtime_error(message.replace(QChar::Null, QChar(0x2400)).toStdString()) {}
    QString message() const { return QString::fromUtf8(what()); }
};

// What to tell the user of any failure.
inline QString messageOf(const std::exception& failure)
{
    if (dynamic_cast<const std::bad_alloc*>(&failure))
        return tr("There is not enough memory for this.");
    const QString text = QString::fromUtf8(failure.what());
    return dynamic_cast<const Error*>(&failure) ? text : tr("An internal step failed: %1").arg(text);
}

// Unwinds work that the user cancelled. It is not an Error, so handlers of those let it pass.
struct Cancelled {};

} // namespace headroom
