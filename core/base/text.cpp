#include "core/base/text.h"

#include <QLocale>

#include <algorithm>
#include <numeric>
#include <vector>

namespace headroom {
namespace {

int editDistance(const QString& from, const QString& to)
{
    std::vector<int> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const QChar letter : from) {
        int diagonal = row[0]++;
        for (qsizetype i = 0; i < to.size(); ++i) {
            const int replaced = diagonal + (letter.toLower() == to[i].toLower() ? 0 : 1);
            diagonal = std::exchange(row[i + 1], std::min({replaced, row[i] + 1, row[i + 1] + 1}));
        }
    }
    return row.back();
}

} // namespace

QString counted(qint64 count, const QString& one, const QString& many)
{
    return (count == 1 ? one : many).arg(QLocale(QLocale::English).toString(count));
}

QString exactText(double number)
{
    const double size = std::abs(number);
    const bool isPlain = size == 0 || (size >= 1e-6 && size < 1e15);
    return QString::number(number + 0.0, isPlain ? 'f' : 'g', QLocale::FloatingPointShortest);
}

QString listed(const QStringList& names, qsizetype most)
{
    if (names.size() <= most)
        return names.join(", ");
    return tr("%1 and %2 more").arg(names.first(most).join(", "), QString::number(names.size() - most));
}

QString nearest(const QString& word, const QStringList& candidates)
{
    const auto distance = [&](const QString& candidate) {
        const bool sharesStart = candidate.startsWith(word, Qt::CaseInsensitive);
        return std::pair(sharesStart ? 1 : editDistance(word.left(100), candidate), candidate.size());
    };
    return candidates.isEmpty() ? QString() : std::ranges::min(candidates, {}, distance);
}

QString unusedName(const QString& name, const QStringList& taken)
{
    QString candidate = name;
    for (int number = 2; taken.contains(candidate); ++number)
        candidate = name + ' ' + QString::number(number);
    return candidate;
}

} // namespace headroom
