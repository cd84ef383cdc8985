#pragma once

#include <QCoreApplication>
#include <QString>

namespace headroom {

// Translates text outside of a QObject. Fill in users' text with one multi-argument arg(), so that a "%1" in a name
// stays.
inline QString tr(const char* text)
{
    return QCoreApplication::translate("headroom", text);
}

// "1 server" or "1,200 servers", from "%1 server" and "%1 servers".
QString counted(qint64 count, const QString& one, const QString& many);

// The shortest text that reads back as the same number, without an exponent unless it is very large or small.
QString exactText(double number);

// "a, b, c and 4 more".
QString listed(const QStringList& names, qsizetype most = 5);

// The candidate that the fewest typing slips lead to.
QString nearest(const QString& word, const QStringList& candidates);

// `name`, or else the first of "name 2", "name 3"... that is not taken.
QString unusedName(const QString& name, const QStringList& taken);

} // namespace headroom
