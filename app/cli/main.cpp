#include "app/cli/command.h"
#include "app/cli/console.h"
#include "app/cli/terminal.h"
#include "core/base/parallel.h"
#include "core/base/version.h"
#include "core/report/writers.h"
#include "views/pdf/font.h"

#include <QApplication>

namespace headroom::cli {
namespace {

enum ExitStatus { Success = 0, BadInput = 1, WrongCall = 2 };

constexpr std::size_t rowsWithoutDetail = 25;

std::vector<Command> allCommands()
{
    std::vector<Command> commands;
    for (const auto& group : {traceCommands(), studyCommands(), comparisonCommands(), referenceCommands()})
        commands.insert(commands.end(), group.begin(), group.end());
    return commands;
}

QString overview(const std::vector<Command>& commands)
{
    QString text = tr("Usage: headroom-cli COMMAND ARGUMENTS [OPTIONS]\n\nCapacity planning from recorded traces.\n\n");
    for (const Command& command : commands)
        text += "  " + (command.name + ' ' + command.usage).leftJustified(32) + command.summary + '\n';
    return text + tr("\nheadroom-cli COMMAND --help lists a command's options.\n");
}

void addOptions(QCommandLineParser& parser, const Command& command)
{
    parser.addOptions(command.options);
    parser.addOptions({{"json", tr("Print one JSON object.")},
                       {"csv", tr("Write each table as a CSV file in this folder."), "DIR"},
                       {"detail", tr("List every row.")},
                       {"threads", tr("Use this many threads; by default, one for each core."), "N"},
                       {{"h", "help"}, tr("Show this help.")}});
}

QString usageOf(const Command& command)
{
    QString text = tr("Usage: headroom-cli %1 [OPTIONS]").arg((command.name + ' ' + command.usage).trimmed()) + '\n';
    if (command.usage.startsWith("PATH"))
        text += tr("PATH is a trace: a file, a folder or an archive.") + '\n';
    if (command.usage.startsWith("SCENARIO"))
        text += tr("SCENARIO is a .json file or a .headroom project.") + '\n';
    return text;
}

// Qt's own first line would put the options before the command.
QString helpOn(const Command& command)
{
    QCommandLineParser parser;
    addOptions(parser, command);
    return command.summary + "\n\n" + usageOf(command) + parser.helpText().section('\n', 1);
}

const Command& commandNamed(const QString& name, const std::vector<Command>& commands)
{
    QStringList names;
    for (const Command& command : commands)
        names << command.name;
    if (names.contains(name))
        return commands[names.indexOf(name)];
    const QString slip = name.isEmpty() ? tr("A command is needed.")
                         : name.startsWith('-')
                             ? tr("The command comes first, before %1.").arg(name)
                             : tr("\"%1\" is not a command. The nearest is %2.").arg(name, nearest(name, names));
    throw UsageError(slip + "\n\n" + overview(commands));
}

void checkArguments(const Command& command, const QStringList& arguments)
{
    const qsizetype least = command.usage.split(' ', Qt::SkipEmptyParts).size();
    if (arguments.isEmpty() ? least > 0 : arguments.size() > least && !command.usage.contains("..."))
        throw UsageError((arguments.isEmpty() ? tr("An argument is missing.")
                                              : tr("\"%1\" is one argument too many.").arg(arguments[least])) +
                         "\n\n" + usageOf(command).trimmed());
}

void runCommand(const Command& command)
{
    QCommandLineParser parser;
    addOptions(parser, command);
    if (!parser.parse(QCoreApplication::arguments()))
        throw UsageError(tr("%1 See headroom-cli %2 --help.").arg(parser.errorText(), command.name));
    if (parser.isSet("help"))
        return printResult(helpOn(command).toUtf8());
    if (parser.isSet("threads")) {
        if (parser.value("threads").toInt() < 1)
            throw UsageError(tr("--threads takes a whole number from 1."));
        setThreadCount(parser.value("threads").toInt());
    }
    QStringList arguments;
    for (const QString& argument : parser.positionalArguments().sliced(1))
        arguments += pathsOf(argument);
    checkArguments(command, arguments);

    const Report report = [&] {
        const ProgressLine line;
        return command.run({parser, arguments, line.progress()});
    }();
    if (parser.isSet("csv") && !command.writesCsv)
        writeCsvFiles(report, parser.value("csv"), command.name + '-');
    for (const QString& notice : report.notices.texts(byFlag))
        printMessage(tr("Note: %1").arg(notice));
    const TextOptions text{.mostRows =
                               parser.isSet("detail") ? std::numeric_limits<std::size_t>::max() : rowsWithoutDetail,
                           .moreRowsHint = tr("--detail lists them all"),
                           .proposalsTitle = tr("Changes for --apply CHANGE --out FILE"),
                           .wording = byFlag};
    printResult(parser.isSet("json") ? toJsonText(report, byFlag) : toText(report, text).toUtf8());
}

void dispatch(int& argc, char** argv)
{
    const std::vector<Command> commands = allCommands();
    const QString name = argc > 1 ? QString::fromLocal8Bit(argv[1]) : QString();
    const bool asksForHelp = name == "--help" || name == "-h" || name == "help";
    if (asksForHelp && argc == 2)
        return printResult(overview(commands).toUtf8());
    if (name == "--version")
        return printResult("headroom-cli " + version().toUtf8() + '\n');

    const QString wanted = asksForHelp ? QString::fromLocal8Bit(argv[2]) : name;
    const Command& command = commandNamed(wanted, commands);

    std::unique_ptr<QCoreApplication> application;
    if (command.draws) {
        prepareToDraw();
        application = std::make_unique<QApplication>(argc, argv);
        useHeadroomFont();
    } else {
        application = std::make_unique<QCoreApplication>(argc, argv);
    }
    if (asksForHelp)
        return printResult(helpOn(command).toUtf8());
    runCommand(command);
}

} // namespace
} // namespace headroom::cli

int main(int argc, char** argv)
{
    using namespace headroom::cli;
    headroom::useEnglishNumbers();
    try {
        dispatch(argc, argv);
        return Success;
    } catch (const UsageError& error) {
        printMessage(error.message().text(byFlag));
        return WrongCall;
    } catch (const std::exception& error) {
        printMessage(headroom::tr("Error: %1").arg(headroom::messageOf(error).text(byFlag)));
        return BadInput;
    }
}
