#include "app/cli/command.h"

#include "core/base/files.h"
#include "core/study/trace_curves.h"
#include "core/study/trace_report.h"

namespace headroom::cli {
namespace {

std::vector<double> ratesOf(const Call& call)
{
    std::vector<double> rates;
    for (const QString& list : call.options.values("rates")) {
        for (const QString& text : list.split(',')) {
            bool isNumber = false;
            rates.push_back(text.toDouble(&isNumber));
            if (!isNumber || !std::isfinite(rates.back()) || rates.back() < 0)
                throw UsageError(
                    tr("--rates takes numbers that are not negative, such as 1e6,5e6; not \"%1\".").arg(text));
        }
    }
    return rates;
}

std::vector<ServerClass> classesOf(const Call& call)
{
    if (!call.options.isSet("classes"))
        return {};
    const QString path = call.options.value("classes");
    std::vector<ServerClass> classes = parseScenario(loadScenario(call, path).json).serverClasses;
    if (std::ranges::all_of(classes, [](const ServerClass& one) { return one.placement.stages.empty(); }))
        throw Error(tr("%1 has no server class with stages.").arg(path));
    return classes;
}

// A slip such as "curve --out *.csv" must not cost a trace.
void requireReplaceable(const QString& path)
{
    QFile file(path);
    if (file.size() > 0 && !(file.open(QIODevice::ReadOnly) && isCurveFile(file.read(64))))
        throw Error(tr("%1 exists and is not a curve file, so --out does not replace it.").arg(path));
}

Report runCurve(const Call& call)
{
    const std::vector<double> rates = ratesOf(call);
    const bool writes = call.options.isSet("out");
    if (writes)
        requireReplaceable(call.options.value("out"));
    const FileCurves curves = curvesOfFiles(call.arguments, readOptionsOf(call), classesOf(call), call.progress);
    if (writes)
        writeFile(call.options.value("out"), formatCurveFile(curves.workloads));
    const bool needsTables = !call.options.isSet("json") || call.options.isSet("csv");
    return curveReport(curves, rates, needsTables ? Depth::Full : Depth::Answer);
}

} // namespace

std::vector<Command> traceCommands()
{
    const QList<QCommandLineOption> curveFlags{
        {"rates", tr("Also give the burst at each of these rates, in bytes a second."), "R,R,..."},
        {"out", tr("Write a curve file, which a scenario can name in place of the trace."), "FILE"},
        {"classes", tr("Also make a curve for each stage of this scenario's server classes."), "SCENARIO"}};
    return {{.name = "inspect",
             .usage = "PATH...",
             .summary = tr("What is in these files, and how complete it is."),
             .options = readOptionFlags(),
             .run = [](const Call& call) { return inspectFiles(call.arguments, readOptionsOf(call), call.progress); }},
            {.name = "curve",
             .usage = "PATH...",
             .summary = tr("Each workload's exact r-b curve, in bytes and bytes a second."),
             .options = curveFlags + readOptionFlags() + scenarioFlags(),
             .run = runCurve}};
}

} // namespace headroom::cli
