#include "core/report/report.h"

#include <algorithm>

namespace headroom {

std::vector<const Figure*> allFigures(const Report& report)
{
    std::vector<const Figure*> all;
    const auto add = [&](const std::vector<Figure>& figures) {
        for (const Figure& figure : figures)
            all.push_back(&figure);
    };
    add(report.figures);
    for (const Section& section : report.sections)
        add(section.figures);
    return all;
}

const Figure* findFigure(const Report& report, const QString& key)
{
    const std::vector<const Figure*> figures = allFigures(report);
    const auto found = std::ranges::find(figures, key, &Figure::key);
    return found == figures.end() ? nullptr : *found;
}

const Table* findTable(const Report& report, const QString& key)
{
    for (const Section& section : report.sections)
        if (const auto found = std::ranges::find(section.tables, key, &Table::key); found != section.tables.end())
            return &*found;
    return nullptr;
}

const double* numberIn(const Figure* figure)
{
    return figure ? std::get_if<double>(&figure->value) : nullptr;
}

Value exactValue(const Figure& figure)
{
    return figure.unit.isMoment() ? exactText(figure.value, figure.unit) : figure.value;
}

QJsonValue figureJson(const Figure* figure)
{
    if (!figure || std::holds_alternative<std::monostate>(figure->value))
        return {};
    const double* number = numberIn(figure);
    return number && !figure->unit.isMoment() ? QJsonValue(*number) : exactText(figure->value, figure->unit);
}

} // namespace headroom
