#include "core/budget/sections.h"

namespace headroom::budget {
namespace {

QString outlookName(Outlook outlook)
{
    return outlook == Outlook::Low ? tr("Low") : outlook == Outlook::High ? tr("High") : tr("Base");
}

Axis historyAxis(const FittedGrowth& fitted)
{
    return fitted.startS ? Axis{tr("Date"), Quantity::DateTime} : Axis{tr("Time"), Quantity::Seconds};
}

double timeOf(std::size_t step, const FittedGrowth& fitted)
{
    return fitted.startS.value_or(0) + static_cast<double>(step) * fitted.history.stepS;
}

Layer recordedFrom(std::size_t first, const FittedGrowth& fitted)
{
    Layer recorded{.name = tr("Recorded"), .tone = tone::muted};
    for (std::size_t step = first; step < fitted.history.values.size(); ++step) {
        recorded.x << timeOf(step, fitted);
        recorded.y << fitted.history.values[step];
    }
    return thinned(recorded);
}

// The trend is carried on for as long again as the history, which keeps both legible.
Chart trendChart(const FittedGrowth& fitted)
{
    const std::vector<double>& trend = fitted.forecast.trend;
    const Estimate& rate = fitted.forecast.growthPerYear;
    Layer line{.name = tr("Trend"), .tone = 0};
    Layer range{.name = tr("Low to high"), .kind = Layer::Kind::Band, .tone = 0};
    const std::size_t last = trend.size() - 1;
    const std::size_t stride = std::max<std::size_t>(1, last / 50);
    for (std::size_t step = last % stride; step <= 2 * last; step += stride) {
        const double years = (timeOf(step, fitted) - timeOf(last, fitted)) / secondsPerYear;
        const auto grown = [&](double perYear) { return trend.back() * std::pow(1 + perYear, years); };
        line.x << timeOf(step, fitted);
        line.y << (step < last ? trend[step] : grown(rate.base));
        if (step >= last) {
            range.x << line.x.back();
            range.y << grown(rate.low);
            range.y2 << grown(rate.high);
        }
    }
    return {
        tr("Demand and its trend"), historyAxis(fitted), {tr("Total demand")}, {recordedFrom(0, fitted), range, line}};
}

Chart testChart(const FittedGrowth& fitted)
{
    const BackTest& test = *fitted.test;
    const std::size_t shown = test.forecasts.size() / test.weeks;
    Layer line{.name = tr("Forecast"), .tone = 0};
    Layer range{.name = tr("Low to high"), .kind = Layer::Kind::Band, .tone = 0};
    for (std::size_t i = test.forecasts.size() - shown; i < test.forecasts.size(); ++i) {
        line.x << timeOf(test.firstStep + i, fitted);
        line.y << test.forecasts[i].base;
        range.y << test.forecasts[i].low;
        range.y2 << test.forecasts[i].high;
    }
    range.x = line.x;
    return {tr("Back-test: the last week, forecast from those before"),
            historyAxis(fitted),
            {tr("Total demand")},
            {range, recordedFrom(fitted.history.values.size() - shown, fitted), line}};
}

Table outlookTable(const Problem& problem, const Budget& budget)
{
    Table table{.key = "outlooks",
                .title = tr("Low, base and high"),
                .columns = {{tr("Outlook")},
                            {tr("Growth a year"), Quantity::Share},
                            {tr("Servers needed at the end"), Quantity::Count},
                            {tr("Servers to buy"), Quantity::Count},
                            {tr("Capital cost"), moneyIn(problem.scenario)},
                            {tr("Capacity runs out"), Quantity::Date}}};
    for (const Outlook outlook : allOutlooks) {
        std::vector<Value> row{outlookName(outlook), rateFor(problem.fitted->forecast.growthPerYear, outlook)};
        if (const std::optional<Outline>& outline = budget.outlooks[table.rows.size()])
            row.insert(row.end(), {double(outline->needed), double(serversIn(outline->purchases)),
                                   valueOf(capexOf(outline->purchases, problem.scenario)), valueOf(outline->runsOut)});
        row.resize(table.columns.size());
        table.rows.push_back(row);
    }
    return table;
}

} // namespace

Section growthSection(const Problem& problem, const Budget& budget)
{
    const FittedGrowth& fitted = *problem.fitted;
    Section section{.title = tr("Growth"),
                    .text = tr("Growth is fitted to the applications' total demand, apart from its daily and weekly "
                               "pattern. The range reflects the noise in the history, not a change in the business."),
                    .charts = {trendChart(fitted)},
                    .tables = {outlookTable(problem, budget)}};
    if (!std::ranges::all_of(budget.outlooks, &std::optional<Outline>::has_value))
        section.text += ' ' + tr("An outlook that is too far from today's demand to mean anything is not sized.");
    if (const std::optional<BackTest>& test = fitted.test) {
        section.charts.push_back(testChart(fitted));
        section.figures = {
            {"forecast_error", tr("Back-test error"), test->error, Quantity::Share,
             counted(test->weeks, tr("a week ahead, over %1 week"), tr("a week ahead, over %1 weeks")),
             tr("Absolute errors as a share of the demand.")},
            {"last_week_error", tr("Repeating the last week"), test->lastWeekError, Quantity::Share, tr("its error")},
            {"range_held", tr("Range held"), test->rangeHeld, Quantity::Share, tr("of the time; it aims at 90%")}};
    }
    return section;
}

} // namespace headroom::budget
