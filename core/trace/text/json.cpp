#include "core/trace/text/json.h"

#include "core/base/error.h"
#include "core/trace/text/csv_text.h"

#include <simdjson.h>

#include <algorithm>
#include <map>
#include <unordered_set>

namespace headroom::reading {
namespace {

namespace json = simdjson::ondemand;

static_assert(textPadding >= simdjson::SIMDJSON_PADDING);
constexpr int deepestJson = 8;

// Empty for an array or an object.
Text scalarText(json::value value)
{
    const json::json_type type = value.type();
    if (type == json::json_type::string)
        return value.get_string();
    if (type == json::json_type::array || type == json::json_type::object)
        return {};
    const Text token = value.raw_json_token();
    return token.substr(0, token.find_first_of(" \t\r\n"));
}

template <class Visit>
void visitScalars(json::object object, std::string& key, int depth, Visit&& visit)
{
    const std::size_t prefix = key.size();
    for (json::field field : object) {
        key.resize(prefix);
        key += Text(field.unescaped_key());
        const json::json_type type = field.value().type();
        if (type == json::json_type::object && depth < deepestJson)
            visitScalars(field.value().get_object(), key += '.', depth + 1, visit);
        else if (type != json::json_type::array)
            visit(key, scalarText(field.value()));
    }
}

// Finds series and records anywhere in a document, so that it does not matter how much of the envelope was saved.
class ReplyReader {
public:
    void read(json::value value, int depth)
    {
        const json::json_type type = value.type();
        if (depth > deepestJson)
            return;
        if (type == json::json_type::object) {
            readObject(value.get_object(), depth);
        } else if (type == json::json_type::array) {
            for (json::value item : value.get_array())
                read(item, depth + 1);
        }
    }

    JsonRows rows{.text = "name,time,value,unit\n"};

private:
    struct Sample {
        Text time;
        Text value;
        Text unit;
    };
    struct Reply {
        std::string name;
        std::vector<Sample> samples;
        std::vector<Text> times;
        std::vector<Text> values;
    };

    void readObject(json::object object, int depth)
    {
        Reply reply;
        for (json::field field : object) {
            const Text key = field.unescaped_key();
            json::value value = field.value();
            const json::json_type type = value.type();
            const bool isArray = type == json::json_type::array;
            if (key == "metric" && type == json::json_type::object) {
                reply.name = metricName(value.get_object());
            } else if (key == "Label") {
                reply.name = scalarText(value);
            } else if (isArray && (key == "values" || key == "Datapoints" || key == "Timestamps" || key == "Values")) {
                rows.format = key == "values" ? "prometheus" : "cloudwatch-json";
                for (json::value item : value.get_array())
                    readItem(key, item, reply);
            } else if ((key == "StatusCode" && scalarText(value) != "Complete") || key == "NextToken") {
                rows.notices = QStringList{tr("CloudWatch marked its reply as incomplete, so samples may be lacking.")};
            } else if (key != "StatusCode") {
                read(value, depth + 1);
            }
        }
        if (reply.times.size() != reply.values.size())
            throw simdjson::simdjson_error(simdjson::INDEX_OUT_OF_BOUNDS);
        for (std::size_t i = 0; i < reply.times.size(); ++i)
            reply.samples.push_back({reply.times[i], reply.values[i]});
        if (reply.samples.empty())
            return;
        // CloudWatch gives the same label to one metric of several machines.
        if (const int uses = ++m_uses[reply.name]; uses > 1 && rows.format != "prometheus")
            reply.name += ' ' + std::to_string(uses);
        for (const Sample& sample : reply.samples)
            appendCsvRow(rows.text, std::array<Text, 4>{reply.name, sample.time, sample.value, sample.unit});
    }

    static void readItem(Text key, json::value item, Reply& reply)
    {
        if (key == "Timestamps" || key == "Values") {
            (key == "Values" ? reply.values : reply.times).push_back(scalarText(item));
            return;
        }
        Sample& sample = reply.samples.emplace_back();
        if (key == "values") {
            int position = 0;
            for (json::value part : item.get_array())
                (position++ == 0 ? sample.time : sample.value) = scalarText(part);
            return;
        }
        // Of several statistics, the first of these is the demand.
        constexpr Text statistics = "Average Maximum Sum Minimum SampleCount";
        std::size_t best = Text::npos;
        for (json::field field : item.get_object()) {
            const Text name = field.unescaped_key();
            const Text text = scalarText(field.value());
            if (name == "Timestamp") {
                sample.time = text;
            } else if (name == "Unit") {
                sample.unit = text;
            } else if (isOneOf(name, statistics) && statistics.find(name) < best) {
                best = statistics.find(name);
                sample.value = text;
            }
        }
    }

    // As Prometheus writes it: name{label="value",...}.
    static std::string metricName(json::object labels)
    {
        std::string name;
        std::string list;
        for (json::field field : labels) {
            const std::string label(Text(field.unescaped_key()));
            if (label == "__name__")
                name = scalarText(field.value());
            else
                list.append(list.empty() ? "{" : ",").append(label).append("=\"").append(scalarText(field.value())) +=
                    '"';
        }
        return list.empty() ? name : name + list + '}';
    }

    std::map<std::string, int> m_uses;
};

// The objects of the document's array, or of its longest one, a line each.
QByteArray recordLines(json::document& document)
{
    const auto linesOf = [](json::array array) {
        QByteArray lines;
        for (json::value item : array) {
            if (json::json_type(item.type()) != json::json_type::object)
                return QByteArray();
            const Text record = simdjson::to_json_string(item);
            lines += QByteArrayView(record).toByteArray().replace('\n', ' ').replace('\r', ' ') + '\n';
        }
        return lines;
    };
    if (json::json_type(document.type()) == json::json_type::array)
        return linesOf(document.get_array());
    QByteArray longest;
    for (json::field field : document.get_object()) {
        if (json::json_type(field.value().type()) == json::json_type::array)
            longest = std::max(longest, linesOf(field.value().get_array()),
                               [](auto& a, auto& b) { return a.size() < b.size(); });
    }
    return longest;
}

} // namespace

struct JsonLineSplitter::Parser {
    template <class Visit>
    bool visit(Text line, Visit&& visitScalar)
    {
        // Reading on demand checks only what is asked for, so the whole line is checked first.
        if (!line.starts_with('{') || checker.parse(line.data(), line.size(), false).error())
            return false;
        try {
            json::document document = reader.iterate(line, line.size() + textPadding);
            key.clear();
            visitScalars(document.get_object(), key, 0, visitScalar);
            return true;
        } catch (const simdjson::simdjson_error&) {
            return false;
        }
    }

    simdjson::dom::parser checker;
    json::parser reader;
    std::string key;
};

JsonLineSplitter::JsonLineSplitter() : m_parser(std::make_unique<Parser>()) {}
JsonLineSplitter::~JsonLineSplitter() = default;

bool JsonLineSplitter::split(Text line, const std::vector<std::string>& keys, std::span<Text> cells)
{
    std::fill_n(cells.begin(), keys.size(), Text());
    std::size_t column = 0; // keys mostly come in the same order
    return m_parser->visit(line, [&](const std::string& key, Text value) {
        if (column >= keys.size() || keys[column] != key)
            column = std::ranges::find(keys, key) - keys.begin();
        if (column < keys.size())
            cells[column++] = value;
        else
            sawOtherKey = true;
    });
}

std::vector<std::string> JsonLineSplitter::keysOf(Text lines)
{
    std::vector<std::string> keys;
    std::unordered_set<std::string> known;
    while (!lines.empty()) {
        m_parser->visit(trimmed(takeLine(lines)), [&](const std::string& key, Text /*value*/) {
            if (known.insert(key).second)
                keys.push_back(key);
        });
    }
    return keys;
}

bool isJsonDocument(Text start)
{
    const auto skipSpace = [](Text text) {
        return text.substr(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
    };
    start = skipSpace(start);
    if (start.starts_with('['))
        return skipSpace(start.substr(1)).starts_with('{') || skipSpace(start.substr(1)).starts_with(']');
    if (!start.starts_with('{'))
        return false;
    const Text firstLine = takeLine(start);
    const auto has = [&](Text key) { return firstLine.find(key) != Text::npos; };
    if (has("\"resultType\"") || has("\"MetricDataResults\"") || has("\"Datapoints\""))
        return true;
    if (!trimmed(firstLine).ends_with('}'))
        return !start.starts_with('{');
    return skipSpace(start).empty() && (has("[{") || has("[["));
}

JsonRows readJsonDocument(QByteArray content, const QString& path)
{
    const std::size_t size = content.size();
    content.append(textPadding, ' ');
    try {
        if (simdjson::dom::parser checker; const auto error = checker.parse(content.constData(), size, false).error())
            throw simdjson::simdjson_error(error);
        json::parser parser;
        json::document document = parser.iterate(content.constData(), size, content.size());
        ReplyReader reader;
        reader.read(document.get_value(), 0);
        if (!reader.rows.format.isEmpty())
            return reader.rows;
        document.rewind();
        if (const QByteArray lines = recordLines(document); !lines.isEmpty())
            return {.text = lines};
    } catch (const simdjson::simdjson_error& error) {
        if (error.error() == simdjson::UTF8_ERROR)
            throw Error(tr("%1 is not valid UTF-8. Name its encoding with --encoding (the key encoding).").arg(path));
        throw Error(tr("%1 is JSON that is truncated or broken: %2").arg(path, error.what()));
    }
    throw Error(tr("%1 is JSON, but holds no range reply of Prometheus, no CloudWatch metrics and no list of records.")
                    .arg(path));
}

} // namespace headroom::reading
