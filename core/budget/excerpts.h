#pragma once

#include "core/autoscale/problem.h"
#include "core/base/progress.h"

// A budget replays demand dozens of times, so it replays only the part that decides each question.
namespace headroom::budget {

// The week whose mean demand is nearest to that of the whole, for energy. Shorter demand stays whole.
autoscale::Problem typicalWeek(const autoscale::Problem& problem);

// The week that leads up to the greatest demand and a little beyond.
autoscale::Problem busiestWeek(const autoscale::Problem& problem);

// Says so if there are too many applications for those two to last a week.
QStringList excerptNotices(const autoscale::Problem& problem);

// The intervals that ask most of the problem's one pool, each with those that lead up to it. Their demand is what the
// autoscaler plans for them, having seen all that came before; so a replay has about the same peak as one of the whole.
autoscale::Problem peakIntervals(autoscale::Problem problem, const Progress& progress);

} // namespace headroom::budget
