#pragma once

#include "core/study/findings.h"

namespace headroom {

// Scenarios side by side, each against the first. All were examined with the same studies. Its last section has the
// results unrounded, for spreadsheets.
Report compareScenarios(const std::vector<Findings>& all);

// A row for each of the figures that some scenario has, with a column for each scenario: "15 (+3)".
Table sideBySide(const std::vector<Findings>& all, const QStringList& figureKeys);

// The figures that a decision between the scenarios rests on; those that differ come first.
QStringList leadingKeys(const std::vector<Findings>& all);

// A row for each input that is not the same in all, with a column for each scenario.
Table differingInputs(const std::vector<Findings>& all);

// A figure's value as JSON: a number, text, an ISO date or null.
QJsonValue figureJson(const Figure* figure);

} // namespace headroom
