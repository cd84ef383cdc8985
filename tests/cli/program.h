#pragma once

#include <QJsonArray>
#include <QJsonObject>
#include <QStringList>

namespace headroom::test {

struct Outcome {
    int status = 0; // -1 for a crash
    QString output;
    QString errors;

    QJsonObject json() const;
};

// Runs the built headroom-cli without a display. `environment` holds extra NAME=VALUE pairs.
Outcome runCli(const QStringList& arguments, const QStringList& environment = {});

} // namespace headroom::test
