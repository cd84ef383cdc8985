#include "core/trace/format/metric_replies.h"

#include "core/trace/text/csv_text.h"

#include <algorithm>

namespace headroom::reading {
namespace {

void addLine(std::string& column, Text cell)
{
    std::ranges::replace_copy(cell, std::back_inserter(column), '\n', ' ');
    column += '\n';
}

// As Prometheus writes it: name{label="value",...}.
std::string metricName(const std::map<std::string, std::string, std::less<>>& labels)
{
    std::string name;
    std::string list;
    for (const auto& [label, value] : labels) {
        if (label == "__name__")
            name = trimmed(value);
        else
            list.append(list.empty() ? "{" : ",").append(label).append("=\"").append(value) += '"';
    }
    return list.empty() ? name : name + list + '}';
}

} // namespace

Text MetricReplies::Container::operator[](Text member) const
{
    const auto found = scalars.find(member);
    return found == scalars.end() ? Text() : found->second;
}

MetricReplies::Container& MetricReplies::outer(std::size_t levels)
{
    return m_open[m_open.size() - 1 - std::min(levels, m_open.size() - 1)];
}

void MetricReplies::note(const QString& notice)
{
    constexpr qsizetype mostNotices = 10;
    if (m_notices.size() < mostNotices && !m_notices.contains(notice))
        m_notices << notice;
}

void MetricReplies::enter(Text key)
{
    if (isOneOf(key, "Datapoints Timestamps") || (key == "histograms" && !outer(0).name.empty()))
        outer(0).isSeries = true;
    m_open.push_back({.key = std::string(key)});
}

void MetricReplies::scalar(Text key, Text value)
{
    Container& container = outer(0);
    if (!key.empty()) {
        container.scalars.emplace(key, value);
    } else if (container.key == "Timestamps" || container.key == "Values") {
        addLine(container.key == "Values" ? outer(1).values : outer(1).times, value);
    } else if (container.key == "warnings") {
        note(tr("Prometheus warned: %1").arg(toQString(value)));
    } else if (container.key.empty() && outer(1).key == "values") {
        m_format = "prometheus";
        outer(2).isSeries = true;
        addLine(container.items++ == 0 ? outer(2).times : outer(2).values, value);
    }
}

void MetricReplies::leave()
{
    const Container& ended = outer(0);
    if (ended.key == "metric") {
        outer(1).name = metricName(ended.scalars);
    } else if (ended.key == "ExtendedStatistics" && !ended.scalars.empty()) {
        outer(1).scalars.emplace("Percentile", ended.scalars.rbegin()->second);
    } else if (outer(1).key == "Datapoints") {
        outer(2).addDatapoint(ended);
    } else if (ended.key == "histograms") {
        note(tr("Native histograms are left out. Query a function of them, such as histogram_count."));
    } else if (ended.key == "Datapoints" || ended.key == "Timestamps") {
        m_format = "cloudwatch-json";
    } else if (ended.isSeries) {
        addRows(ended);
    } else if (ended["status"] == "error" && !ended["errorType"].empty()) {
        m_problem = tr("is an error reply of Prometheus: %1").arg(toQString(ended["error"]));
    } else if (isOneOf(ended["resultType"], "vector scalar string")) {
        m_problem = tr("is the reply to an instant query of Prometheus, which has one time only. Use query_range.");
    } else if (ended["resultType"] == "matrix") {
        m_format = "prometheus";
    }
    if (isOneOf(ended["StatusCode"], "PartialData InternalError Forbidden") || !ended["NextToken"].empty())
        note(tr("CloudWatch marked its reply as incomplete, so samples may be lacking."));
    m_open.pop_back();
}

void MetricReplies::Container::addDatapoint(const Container& point)
{
    // Of several statistics, the first of these is the demand.
    Text value;
    for (const Text statistic : {"Average", "Maximum", "Percentile", "Sum", "Minimum", "SampleCount"})
        value = value.empty() ? point[statistic] : value;
    addLine(times, point["Timestamp"]);
    addLine(values, value);
    addLine(units, point["Unit"]);
}

// CloudWatch gives one label to a metric of several machines, and one id to the pages of a long series.
std::string MetricReplies::nameOf(const Container& series)
{
    if (m_format != "cloudwatch-json")
        return series.name;
    const std::string label(series["Label"].empty() ? series["Id"] : series["Label"]);
    std::vector<std::string>& ids = m_idsOfLabel[label];
    const auto number = series["Id"].empty() ? std::ssize(ids) : std::ranges::find(ids, series["Id"]) - ids.begin();
    if (number == std::ssize(ids))
        ids.emplace_back(series["Id"]);
    return number == 0 ? label : label + ' ' + std::to_string(number + 1);
}

void MetricReplies::addRows(const Container& series)
{
    const std::string name = nameOf(series);
    if (series.times.empty())
        m_emptySeries << toQString(name);
    Text times = series.times;
    Text values = series.values;
    for (Text units = series.units; !times.empty() && !values.empty();) {
        m_progress.check();
        if (m_rows.isEmpty())
            m_rows = "name,time,value,unit\n";
        appendCsvRow(m_rows, std::array<Text, 4>{name, takeLine(times), takeLine(values), takeLine(units)});
    }
    if (!times.empty() || !values.empty())
        m_problem = tr("does not have one value for each time of %1.").arg(cited(name));
}

std::optional<TableText> MetricReplies::table(const QString& path) &&
{
    if (!m_problem.isEmpty())
        throw Error(path + ' ' + m_problem);
    if (m_format.isEmpty())
        return std::nullopt;
    if (m_rows.isEmpty())
        throw Error((QStringList(tr("%1 is a reply without samples.").arg(path)) + m_notices).join(' '));
    if (!m_emptySeries.isEmpty())
        m_notices << tr("These series have no samples, and are left out: %1.").arg(listed(m_emptySeries));
    return TableText{
        .text = openMemory(path, std::move(m_rows)), .format = m_format, .separator = ',', .notices = m_notices};
}

} // namespace headroom::reading
