#pragma once

#include <QJsonArray>

namespace headroom {

constexpr qsizetype mostSweepPoints = 1000;

// The values to try for one field.
struct Variation {
    QString path; // as for setValue()
    QJsonArray values;
};

// `values` is a list, "100,200,500", or an even range of numbers, "100..500:5". Throws an Error if the field does not
// take one of them.
Variation parseVariation(const QString& path, const QString& values);

} // namespace headroom
