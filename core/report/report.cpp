#include "core/report/report.h"

namespace headroom {
namespace {

template <class Item>
const Item* withKey(const std::vector<Item>& items, const QString& key)
{
    const auto found = std::ranges::find(items, key, &Item::key);
    return found == items.end() ? nullptr : &*found;
}

} // namespace

const Figure* findFigure(const Report& report, const QString& key)
{
    if (const Figure* figure = withKey(report.figures, key))
        return figure;
    for (const Section& section : report.sections)
        if (const Figure* figure = withKey(section.figures, key))
            return figure;
    return nullptr;
}

const Table* findTable(const Report& report, const QString& key)
{
    for (const Section& section : report.sections)
        if (const Table* table = withKey(section.tables, key))
            return table;
    return nullptr;
}

} // namespace headroom
