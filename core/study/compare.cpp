#include "core/study/compare.h"

#include "core/study/overview.h"

namespace headroom {
namespace {

bool isMoment(const Unit& unit)
{
    return unit.quantity == Quantity::Date || unit.quantity == Quantity::DateTime;
}

const double* numberIn(const Figure* figure)
{
    return figure ? std::get_if<double>(&figure->value) : nullptr;
}

// Nothing unless both are numbers in one unit: amounts in two currencies have no difference.
std::optional<double> changeOf(const Figure* figure, const Figure* base)
{
    if (!numberIn(figure) || !numberIn(base) || figure->unit != base->unit)
        return {};
    return *numberIn(figure) - *numberIn(base);
}

// "+3", "−12 d" or "+1.5 points"; empty if there is no change.
QString changeText(const Figure* figure, const Figure* base)
{
    const double change = changeOf(figure, base).value_or(0);
    if (change == 0)
        return {};
    const double size = std::abs(change);
    const Unit& unit = figure->unit;
    const QString amount = unit.quantity == Quantity::Share  ? display(100 * size, {Quantity::Number, tr("points")})
                           : unit.quantity == Quantity::Date ? display(size / secondsPerDay, {Quantity::Count, "d"})
                           : isMoment(unit)                  ? display(size, Quantity::Seconds)
                                                             : display(size, unit);
    return (change > 0 ? u'+' : u'−') + amount;
}

QString shownText(const Figure* figure)
{
    return figure ? display(figure->value, figure->unit) : display({}, {});
}

// The figure as the first scenario that has it gives it.
const Figure& anyFigure(const std::vector<Findings>& all, const QString& key)
{
    return *std::ranges::find_if(all, [&](const Findings& one) { return one.figure(key) != nullptr; })->figure(key);
}

bool variesAcross(const std::vector<Findings>& all, const QString& key)
{
    const QJsonValue first = figureJson(all.front().figure(key));
    return std::ranges::any_of(all, [&](const Findings& one) { return figureJson(one.figure(key)) != first; });
}

QStringList allFigureKeys(const std::vector<Findings>& all)
{
    QStringList keys;
    for (std::size_t study = 0; study < all.front().studies.size(); ++study)
        for (const Findings& findings : all)
            if (const Finding& finding = findings.studies[study]; finding.report)
                for (const Figure& figure : figuresOf(*finding.report))
                    keys << figureKey(*finding.study, figure);
    keys.removeDuplicates();
    // The decision comes before its evidence, and what changed before what did not.
    std::ranges::stable_partition(keys, [](const QString& key) { return key.startsWith("budget."); });
    std::ranges::stable_partition(keys, [&](const QString& key) { return variesAcross(all, key); });
    return keys;
}

std::vector<Chart> figureCharts(const std::vector<Findings>& all, const QStringList& keys)
{
    constexpr std::size_t mostCharts = 4;
    std::vector<Chart> charts;
    for (const QString& key : keys) {
        const Figure& sample = anyFigure(all, key);
        if (isMoment(sample.unit) || charts.size() == mostCharts)
            continue;
        Chart chart{.title = labelAmongStudies(key, sample), .x = {sample.label, sample.unit}};
        Layer bars{.kind = Layer::Kind::Bars};
        for (const Findings& findings : all)
            if (const Figure* figure = findings.figure(key); numberIn(figure) && figure->unit == sample.unit) {
                bars.x << *numberIn(figure);
                bars.y << static_cast<double>(chart.y.categories.size());
                chart.y.categories << findings.name();
            }
        chart.layers = {bars};
        if (bars.x.size() > 1)
            charts.push_back(chart);
    }
    return charts;
}

// The line that a chart is about; null if it has none, or so many that none stands for it.
const Layer* mainLine(const Chart& chart)
{
    constexpr std::size_t mostLayers = 4;
    const auto found = std::ranges::find_if(chart.layers, [](const Layer& layer) {
        return (layer.kind == Layer::Kind::Line || layer.kind == Layer::Kind::Steps) && layer.tone != tone::muted;
    });
    return found == chart.layers.end() || chart.layers.size() > mostLayers ? nullptr : &*found;
}

// The main line of `like` as each scenario has it; no layers if they are all the same.
Chart overlaid(const Chart& like, const QString& studyKey, const std::vector<Findings>& all)
{
    const QString& lineName = mainLine(like)->name;
    Chart overlay{lineName.isEmpty() ? like.title : tr("%1 (%2)").arg(like.title, lineName), like.x, like.y};
    overlay.x.low = overlay.x.high = overlay.y.low = overlay.y.high = std::nullopt;
    const auto isAlike = [&](const Chart& chart) {
        return chart.title == like.title && chart.x.unit == like.x.unit && chart.y.unit == like.y.unit &&
               chart.x.categories == like.x.categories && mainLine(chart) && mainLine(chart)->name == lineName;
    };
    for (std::size_t i = 0; i < all.size(); ++i)
        if (const Report* report = all[i].report(studyKey))
            for (const Section& section : report->sections)
                if (const auto chart = std::ranges::find_if(section.charts, isAlike); chart != section.charts.end()) {
                    const Layer& line = *mainLine(*chart);
                    overlay.layers.push_back({.name = all[i].name(),
                                              .kind = line.kind,
                                              .x = line.x,
                                              .y = line.y,
                                              .tone = static_cast<int>(i),
                                              .dashed = i % 2 == 1});
                    break;
                }
    if (std::ranges::all_of(overlay.layers, [&](const Layer& layer) { return layer.y == mainLine(like)->y; }))
        overlay.layers.clear();
    return overlay;
}

std::vector<Chart> overlaidCharts(const std::vector<Findings>& all)
{
    constexpr std::size_t mostForAStudy = 2;
    std::vector<Chart> charts;
    for (const Finding& finding : all.front().studies) {
        if (!finding.report)
            continue;
        const std::size_t most = charts.size() + mostForAStudy;
        for (const Section& section : finding.report->sections)
            for (const Chart& chart : section.charts)
                if (charts.size() < most && mainLine(chart))
                    if (Chart overlay = overlaid(chart, finding.study->key, all); !overlay.layers.empty())
                        charts.push_back(std::move(overlay));
    }
    return charts;
}

Table exactResults(const std::vector<Findings>& all, const QStringList& keys)
{
    Table table{.key = "values",
                .title = tr("Results in base units"),
                .columns = {{tr("Key")},
                            {tr("Scenario")},
                            {tr("Value"), Quantity::Number},
                            {tr("Change"), Quantity::Number, tr("From the first scenario; for dates, in seconds.")},
                            {tr("Unit")}}};
    for (const QString& key : keys)
        for (const Findings& findings : all)
            if (const Figure* figure = findings.figure(key)) {
                const std::optional<double> change = changeOf(figure, all.front().figure(key));
                table.rows.push_back({key, findings.name(),
                                      isMoment(figure->unit) ? exactText(figure->value, figure->unit) : figure->value,
                                      change ? Value(*change) : Value(), baseSymbol(figure->unit)});
            }
    return table;
}

QJsonObject comparisonJson(const std::vector<Findings>& all, const QStringList& keys, const Table& inputs)
{
    QJsonArray names;
    for (const Findings& findings : all)
        names << findings.name();
    QJsonArray differences;
    for (const std::vector<Value>& row : inputs.rows) {
        QJsonArray values;
        for (const Value& cell : std::span(row).subspan(2))
            values << (std::holds_alternative<QString>(cell) ? QJsonValue(std::get<QString>(cell)) : QJsonValue());
        differences << QJsonObject{
            {"part", std::get<QString>(row[0])}, {"input", std::get<QString>(row[1])}, {"values", values}};
    }
    QJsonArray results;
    for (const QString& key : keys) {
        QJsonArray values;
        QJsonArray changes;
        for (const Findings& findings : all) {
            const std::optional<double> change = changeOf(findings.figure(key), all.front().figure(key));
            values << figureJson(findings.figure(key));
            changes << (change ? QJsonValue(*change) : QJsonValue());
        }
        results << QJsonObject{
            {"key", key}, {"unit", baseSymbol(anyFigure(all, key).unit)}, {"values", values}, {"changes", changes}};
    }
    return {{"scenarios", names}, {"inputs", differences}, {"results", results}};
}

// Leads with the figure of this key: a card for each scenario.
void leadWith(const QString& key, const std::vector<Findings>& all, Report& report)
{
    constexpr std::size_t mostCards = 5;
    const Figure* base = all.front().figure(key);
    QStringList phrases;
    for (const Findings& findings : all) {
        const Figure* figure = findings.figure(key);
        phrases << tr("%1 in %2").arg(shownText(figure), findings.name());
        if (report.figures.size() == mostCards || !figure)
            continue;
        const QString change = changeText(figure, base);
        report.figures.push_back(
            {"scenario_" + QString::number(phrases.size()), findings.name(), figure->value, figure->unit,
             change.isEmpty() ? figure->label : tr("%1 against %2").arg(change, all.front().name())});
    }
    report.headline = tr("%1: %2.").arg(labelAmongStudies(key, anyFigure(all, key)), listed(phrases, mostCards));
}

} // namespace

QJsonValue figureJson(const Figure* figure)
{
    if (!figure || std::holds_alternative<std::monostate>(figure->value))
        return {};
    return numberIn(figure) && !isMoment(figure->unit) ? QJsonValue(*numberIn(figure))
                                                       : exactText(figure->value, figure->unit);
}

QStringList leadingKeys(const std::vector<Findings>& all)
{
    QStringList keys{"budget.capex", "budget.tco"};
    keys.removeIf([&](const QString& key) {
        return std::ranges::none_of(all, [&](const Findings& one) { return numberIn(one.figure(key)) != nullptr; });
    });
    for (const Findings& findings : all)
        keys << leadingKeys(findings);
    if (numberIn(all.front().figure("budget.energy_kwh")))
        keys << "budget.energy_kwh";
    keys.removeDuplicates();
    std::ranges::stable_partition(keys, [&](const QString& key) { return variesAcross(all, key); });
    return keys;
}

Table sideBySide(const std::vector<Findings>& all, const QStringList& figureKeys)
{
    Table table{.key = "results", .title = tr("Results side by side"), .columns = {{tr("Study")}, {tr("Result")}}};
    for (const Findings& findings : all)
        table.columns.push_back(
            {findings.name(), Quantity::Number, tr("In brackets, the change from the first scenario.")});
    for (const QString& key : figureKeys) {
        table.rows.push_back({findStudy(key.section('.', 0, 0))->title, anyFigure(all, key).label});
        for (const Findings& findings : all) {
            const QString shown = shownText(findings.figure(key));
            const QString change = changeText(findings.figure(key), all.front().figure(key));
            table.rows.back().emplace_back(change.isEmpty() ? shown : QString("%1 (%2)").arg(shown, change));
        }
    }
    return table;
}

Report compareScenarios(const std::vector<Findings>& all)
{
    const QStringList keys = allFigureKeys(all);
    const Table inputs = differingInputs(all);
    QStringList changed = leadingKeys(all);
    changed.removeIf([&](const QString& key) { return !variesAcross(all, key); });

    Report report{.title = tr("Scenarios side by side"),
                  .basis = counted(std::ssize(inputs.rows), tr("%1 input differs"), tr("%1 inputs differ")),
                  .notices = failuresOf(all),
                  .json = comparisonJson(all, keys, inputs)};
    if (changed.isEmpty())
        report.headline = tr("The main results are the same in every scenario.");
    else
        leadWith(changed.front(), all, report);
    report.sections.push_back({.title = tr("Results"), .tables = {sideBySide(all, keys)}});
    if (!inputs.rows.empty())
        report.sections.push_back({.title = tr("Inputs"), .tables = {inputs}});
    std::vector<Chart> charts = figureCharts(all, changed);
    std::ranges::move(overlaidCharts(all), std::back_inserter(charts));
    if (!charts.empty())
        report.sections.push_back({.title = tr("Charts"), .charts = charts});
    report.sections.push_back({.title = tr("Values"), .tables = {exactResults(all, keys)}});
    return report;
}

} // namespace headroom
