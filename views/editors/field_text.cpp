#include "views/editors/field_text.h"

#include "views/editors/widgets.h"

#include <QLocale>

namespace headroom {

QString labelOf(const Field& field)
{
    return field.unit.isEmpty() ? field.label : field.label + " (" + field.unit + ')';
}

QString tooltipOf(const Field& field)
{
    return plainTooltip(field.help + "\n\n" + field.key + ": " + allowedValues(field));
}

QString summaryOf(const Field& field, const QJsonValue& value)
{
    if (field.type == Field::Type::Records)
        return value.toArray().isEmpty() ? tr("none") : counted(value.toArray().size(), tr("%1 row"), tr("%1 rows"));
    return valueText(field.type == Field::Type::Trace && value.isObject() ? value["trace"] : value);
}

QString groupedText(const Field& field, const QJsonValue& value)
{
    constexpr double leastGrouped = 10'000;
    constexpr QChar narrowSpace(0x202f);
    if (!value.isDouble() || std::abs(value.toDouble()) < leastGrouped)
        return summaryOf(field, value);
    return QLocale(QLocale::English)
        .toString(value.toDouble(), 'f', QLocale::FloatingPointShortest)
        .replace(',', narrowSpace);
}

bool isPicked(const Field& field)
{
    return field.type == Field::Type::Choice || field.type == Field::Type::Trace ||
           field.names != Field::Names::Nothing;
}

QStringList choicesOf(const Field& field, const Workspace& workspace)
{
    QStringList choices = field.choices;
    if (field.names == Field::Names::ServerClass || field.names == Field::Names::Workload) {
        const char* list = field.names == Field::Names::Workload ? "workloads" : "server_classes";
        for (const auto& entry : workspace.scenario().json[list].toArray())
            choices << entry.toObject().value("name").toString(entry.toObject().value("member").toString());
        choices.removeAll(QString());
    } else if (field.type == Field::Type::Trace || field.names == Field::Names::Trace) {
        for (const StoredTrace& trace : workspace.project().traces)
            choices << trace.name;
    }
    return choices;
}

} // namespace headroom
