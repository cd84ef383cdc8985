// render?format=json: {"target", "tags": {...}, "datapoints": [[value, time], ...]} for each series.

#include "core/trace/format/documents/json_replies.h"

namespace headroom::reading {
namespace {

// A tag is a series' own if its target shows it, as "cpu;host=web-1" or the alias "web-1" does. Functions add others,
// which say nothing of a member.
std::optional<SeriesHeading> graphiteHeading(const JsonLevel& series)
{
    const QString target = toQString(series["target"]);
    SeriesHeading heading;
    for (const auto& [tag, value] : series.object("tags")) {
        if (tag == "name")
            heading.measure = toQString(value);
        else if (target.contains(';' + toQString(tag) + '=') || target == toQString(value))
            heading.labels.insert(toQString(tag), toQString(value));
    }
    return heading.labels.isEmpty() ? std::nullopt : std::optional(heading);
}

class GraphiteReader : public ReplyReader {
public:
    void leave(const JsonPath& path, ReplyTable& table) override
    {
        const JsonLevel& ended = path.ended();
        if (path.isItemOf("datapoints") && !ended.items.empty()) {
            Text items = ended.items;
            const Text value = takeLine(items);
            m_samples.push_back({.time = std::string(takeLine(items)), .value = std::string(value)});
        } else if (ended.objects.contains("datapoints")) {
            const std::vector<ReplyTable::Sample> samples = std::exchange(m_samples, {});
            if (!ended.has("target"))
                return;
            table.format = "graphite";
            refuseAliasOfTwoMeasures(ended);
            // An alias may give several series one name.
            table.addSeries(table.nameOfPage(std::string(ended["target"]), samples), samples, graphiteHeading(ended));
        }
    }

private:
    // As "web-1" would be for servers.web-1.cpu and servers.web-1.memory, which would then be added up.
    void refuseAliasOfTwoMeasures(const JsonLevel& series)
    {
        const QString alias = toQString(series["target"]);
        for (const auto& [tag, value] : series.object("tags")) {
            const QString measure = ('.' + toQString(value)).section('.' + alias + '.', 1);
            if (tag != "name" || measure.isEmpty())
                continue;
            if (const QString& first = m_measures.try_emplace(alias, measure).first->second; first != measure)
                throw Error(
                    tr("The Graphite alias \"%1\" stands for both %2 and %3. Export one measure, or without aliases.")
                        .arg(alias, first, measure));
        }
    }

    std::vector<ReplyTable::Sample> m_samples;
    std::map<QString, QString> m_measures; // by alias
};

} // namespace

std::unique_ptr<ReplyReader> newGraphiteReader()
{
    return std::make_unique<GraphiteReader>();
}

} // namespace headroom::reading
