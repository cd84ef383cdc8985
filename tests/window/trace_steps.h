#pragma once

#include "tests/window/driver.h"

namespace headroom::test {

// Each workload reads 1,000 bytes a second for 100 s. At 80.5 s, db writes a million.
QByteArray requestsOf(const QByteArrayList& workloads);

// Drags files onto the dialog that is open, or else onto the window; then settles.
void dropFiles(Driver& driver, const QStringList& paths);

// Through the import dialog, and on to the Traces page.
void importFiles(Driver& driver, const QStringList& paths);
// The same for the requests of db and web. Returns their file's path.
QString importRequests(Driver& driver);

QJsonArray workloadsOf(Driver& driver);
const std::vector<StoredTrace>& tracesOf(Driver& driver);

} // namespace headroom::test
