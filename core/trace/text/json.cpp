#include "core/trace/text/json.h"

#include <QRegularExpression>

#include <simdjson.h>

#include <algorithm>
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

// Python writes NaN and Infinity, which JSON does not have. The result is padded.
std::string withNullForNan(Text line)
{
    static const QRegularExpression word(R"([:,\[]\s*\K(?:NaN|-?Infinity)(?=\s*[,}\]]))");
    return toQString(line).replace(word, "null").toStdString().append(textPadding, ' ');
}

} // namespace

struct JsonLineSplitter::Parser {
    template <class Visit>
    bool visit(Text line, Visit&& visitScalar)
    {
        if (!line.starts_with('{'))
            return false;
        if (!isValid(line)) {
            mended = withNullForNan(line);
            line = Text(mended).substr(0, mended.size() - textPadding);
            if (!isValid(line))
                return false;
        }
        try {
            json::document document = reader.iterate(line, line.size() + textPadding);
            key.clear();
            visitScalars(document.get_object(), key, 0, visitScalar);
            return true;
        } catch (const simdjson::simdjson_error&) {
            return false;
        }
    }

    // Reading on demand checks only what is asked for, so the whole line is checked first.
    bool isValid(Text line) { return checker.parse(line.data(), line.size(), false).error() == simdjson::SUCCESS; }

    simdjson::dom::parser checker;
    json::parser reader;
    std::string key;
    std::string mended;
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

} // namespace headroom::reading
