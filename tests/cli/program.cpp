#include "tests/cli/program.h"

#include <QCoreApplication>
#include <QJsonDocument>
#include <QProcess>

namespace headroom::test {

QJsonObject Outcome::json() const
{
    return QJsonDocument::fromJson(output.toUtf8()).object();
}

Outcome runCli(const QStringList& arguments, const QStringList& environment)
{
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    variables.remove("DISPLAY");
    variables.remove("QT_QPA_PLATFORM");
    for (const QString& pair : environment)
        variables.insert(pair.section('=', 0, 0), pair.section('=', 1));

    QProcess process;
    process.setProcessEnvironment(variables);
    process.start(QCoreApplication::applicationDirPath() + "/../bin/headroom-cli", arguments);
    const bool ended = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, QString::fromUtf8(process.readAllStandardOutput()),
            QString::fromUtf8(process.readAllStandardError())};
}

} // namespace headroom::test
