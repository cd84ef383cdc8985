#include "core/budget/growth.h"

#include "core/report/unit.h"

namespace headroom::budget {
namespace {

double yearsBetween(QDate from, QDate to)
{
    int months = 12 * (to.year() - from.year()) + to.month() - from.month();
    if (from.addMonths(months) > to)
        --months;
    const QDate monthStart = from.addMonths(months);
    const auto monthDays = static_cast<double>(monthStart.daysTo(from.addMonths(months + 1)));
    return (months + static_cast<double>(monthStart.daysTo(to)) / monthDays) / 12;
}

} // namespace

double Growth::at(QDate day) const
{
    return std::pow(1 + perYear, yearsBetween(measured, day));
}

double rateFor(const Estimate& perYear, Outlook outlook)
{
    return outlook == Outlook::Low ? perYear.low : outlook == Outlook::High ? perYear.high : perYear.base;
}

FittedGrowth fitGrowth(const History& demand, std::optional<double> startS)
{
    constexpr int fewestWeeks = 4;
    FittedGrowth fitted{.history = coarsened(demand), .startS = startS};
    std::optional<Forecast> found;
    if (demand.spanS() >= fewestWeeks * secondsPerWeek)
        found = forecast(fitted.history, 0);
    if (!found)
        throw Error(tr("The demand's history of %1 is too short or too sparse to forecast growth from, which takes %2 "
                       "weeks. Set budget.growth_per_year, such as 0.3 for 30% a year.")
                        .arg(display(demand.spanS(), Quantity::Seconds), QString::number(fewestWeeks)));
    fitted.forecast = std::move(*found);
    return fitted;
}

} // namespace headroom::budget
