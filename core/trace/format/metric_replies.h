#pragma once

#include "core/trace/format/document.h"

#include <map>

namespace headroom::reading {

// Gathers the series of Prometheus and CloudWatch from the events of a JSON parser. It finds them anywhere in a
// document, so it does not matter how much of the envelope was saved.
class MetricReplies {
public:
    explicit MetricReplies(const Progress& progress) : m_progress(progress) {}

    // `key` is empty for the items of an array.
    void enter(Text key);
    void leave();
    // `value` is empty for null.
    void scalar(Text key, Text value);

    // Empty if the document is no reply. Throws if it is one without samples. `path` is for messages.
    std::optional<TableText> table(const QString& path) &&;

private:
    // The array or object that the parser is in.
    struct Container {
        std::string key;
        std::map<std::string, std::string, std::less<>> scalars; // of an object
        std::size_t items = 0;                                   // of an array: its scalars so far
        // Of an object that holds a series. The columns have a line for each sample.
        std::string name;
        bool isSeries = false;
        std::string times;
        std::string values;
        std::string units;

        Text operator[](Text member) const;
        void addDatapoint(const Container& point);
    };

    // Counted outwards from the innermost, which is 0. Beyond the document there is an empty one.
    Container& outer(std::size_t levels);
    void note(const QString& notice);
    std::string nameOf(const Container& series);
    void addRows(const Container& series);

    const Progress& m_progress;
    std::vector<Container> m_open = std::vector<Container>(1);
    std::map<std::string, std::vector<std::string>> m_idsOfLabel;
    QByteArray m_rows;
    QString m_format;
    QString m_problem;
    QStringList m_notices;
    QStringList m_emptySeries;
};

} // namespace headroom::reading
