#pragma once

#include "core/study/findings.h"

namespace headroom {

// The values to try for one field.
struct Variation {
    QString path; // as for setValue()
    QJsonArray values;
};

// `values` is a list, "100,200,500", or an even range of numbers, "100..500:5". Throws an Error if the field does not
// take one of them.
Variation parseVariation(const QString& path, const QString& values);

// The studies that answer most directly to these fields.
StudyList studiesMovedBy(const std::vector<Variation>& variations);

// Runs the studies for each value of one field, or each pair of two.
Report sweep(const Inquiry& inquiry, const std::vector<Variation>& variations, const StudyList& studies,
             CurveCache& curves, const Progress& progress = {});

} // namespace headroom
