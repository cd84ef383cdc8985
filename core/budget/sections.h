#pragma once

#include "core/budget/budget.h"
#include "core/report/report.h"

// The parts of the budget's report.
namespace headroom::budget {

Section planSection(const Problem& problem, const Budget& budget);
Section costSection(const Problem& problem, const Budget& budget);
Section bridgeSection(const Problem& problem, const Budget& budget);
Section growthSection(const Problem& problem, const Budget& budget);

Value valueOf(std::optional<double> number);
Value valueOf(std::optional<QDate> day);
Unit moneyIn(const Scenario& scenario);
std::optional<QDate> orderDate(std::optional<QDate> neededBy, const Scenario& scenario);
// With a category for each quarter.
Axis quarterAxis(const Schedule& schedule);
// The x values of a layer that has a point for each quarter.
QList<double> quarterPositions(const Schedule& schedule);

} // namespace headroom::budget
