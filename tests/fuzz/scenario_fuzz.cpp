// A scenario's JSON, and after a form feed a setting as PATH=VALUE. No file is read.

#include "core/base/error.h"
#include "core/scenario/scenario.h"
#include "core/scenario/scenario_json.h"

#include <QJsonDocument>

using namespace headroom;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    const QByteArrayList parts =
        QByteArray(reinterpret_cast<const char*>(data), static_cast<qsizetype>(size)).split('\f');
    QJsonObject json = QJsonDocument::fromJson(parts.front()).object();
    try {
        if (parts.size() > 1) {
            const QString setting = QString::fromUtf8(parts[1]);
            const QString path = setting.section('=', 0, 0);
            setValue(json, path, parseValue(fieldAt(path), setting.section('=', 1), path));
            valueAt(json, path);
        }
        parseScenario(json);
        visitTraces(json, [](TraceRef& /*trace*/) {});
    } catch (const Error&) {
        return 0; // any other way to fail is a fault
    }
    return 0;
}
