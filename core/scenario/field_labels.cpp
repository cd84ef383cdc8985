#include "core/scenario/field_labels.h"

#include "core/base/text.h"
#include "core/scenario/scenario.h"

#include <QRegularExpression>

namespace headroom {
namespace {

// Empty if it is no field's path. An item of a list is named with the whole way to it.
QString labelOfPath(const QString& path)
{
    static const QRegularExpression step(R"((\w+)(?:\[([^\]]+)\])?)");
    const Fields* fields = &scenarioFields();
    QStringList labels;
    for (const QRegularExpressionMatch& match : step.globalMatch(path)) {
        const Field* field = fields ? findField(*fields, match.captured(1)) : nullptr;
        if (!field)
            return {};
        fields = field->children;
        labels << field->label;
        bool isIndex = false;
        const int index = match.captured(2).toInt(&isIndex);
        if (match.hasCaptured(2))
            labels << (isIndex ? tr("row %1").arg(index + 1) : match.captured(2));
    }
    return path.contains('[') ? labels.join(" › ") : "“" + labels.back() + "”";
}

} // namespace

QString withLabelsForPaths(const QString& text)
{
    // What stands in quotes is the user's own text.
    static const QRegularExpression quoteOrPath(R"("[^"]*"|(?<![\w./-])([a-z_]+(?:\[[^\]]+\]|\.\w+)+))");
    QString labelled;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : quoteOrPath.globalMatch(text)) {
        if (const QString label = match.hasCaptured(1) ? labelOfPath(match.captured(1)) : QString(); !label.isEmpty()) {
            labelled += text.sliced(copied, match.capturedStart() - copied) + label;
            copied = match.capturedEnd();
        }
    }
    return labelled + text.sliced(copied);
}

} // namespace headroom
