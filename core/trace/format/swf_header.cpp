#include "core/trace/format/swf_header.h"

#include "core/trace/text/cell_reader.h"

#include <QRegularExpression>

namespace headroom::reading {

SwfHeader readSwfHeader(Text head)
{
    static const QRegularExpression comment(R"(^\s*;\s*(\w+):\s*(\w+))");
    QMap<QString, QString> values;
    while (!head.empty()) {
        const Text line = trimmed(takeLine(head));
        if (!line.empty() && !line.starts_with(';'))
            break;
        if (const auto match = comment.match(toQString(line)); match.hasMatch() && !values.contains(match.captured(1)))
            values.insert(match.captured(1), match.captured(2));
    }
    SwfHeader header{.listsPartsToo = values.value("Preemption") == "Double"};
    for (const char* const key : {"MaxNodes", "MaxProcs"}) {
        if (const uint count = values.value(key).toUInt())
            header.processors = count;
    }
    const Nanos start = values.value("UnixStartTime").toUInt() * nanosPerSecond;
    if (start >= earliestEpochTime && start <= latestEpochTime)
        header.unixZero = start;
    return header;
}

bool isPartialExecution(Cells line)
{
    constexpr std::size_t status = 10;
    return line.size() > status && isOneOf(line[status], "2 3 4");
}

} // namespace headroom::reading
