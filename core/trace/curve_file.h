#pragma once

#include "core/base/progress.h"

#include <QByteArray>
#include <QStringList>

#include <vector>

namespace headroom {

// Work is in bytes or in seconds of a stage; a rate is work a second.
struct CurvePoint {
    double rate = 0;
    double burst = 0;

    bool operator==(const CurvePoint&) const = default;
};

// An r-b curve: the smallest bucket b that passes a trace at rate r. It is convex and linear between its vertices,
// which run from rate 0 (all the work) in rising rate; after the last it stays level.
struct Curve {
    std::vector<CurvePoint> points;
    double meanRate = 0; // work over the time from the first request to the last; 0 without such a span
    double largest = 0;  // the work of the costliest single request
};

struct RecordedStageCurve {
    QString serverClass;
    QString stage;
    QByteArray costKey; // identifies the costs that the curve was made with
    Curve curve;
};

// A workload of which only curves were imported.
struct RecordedCurves {
    QString name;
    Curve sizeCurve; // in the trace's size unit
    std::vector<RecordedStageCurve> stages;
    QString sizeUnit = "B";
    QStringList notices; // of the reading that made it
};

// Whether a file that starts with these bytes is a curve file.
bool isCurveFile(QByteArrayView start);
// `fileName` is for messages.
std::vector<RecordedCurves> parseCurveFile(const QByteArray& content, const QString& fileName,
                                           const Progress& progress = {});
QByteArray formatCurveFile(const std::vector<RecordedCurves>& workloads);

} // namespace headroom
