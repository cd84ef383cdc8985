#pragma once

#include "core/base/progress.h"
#include "core/scenario/field.h"

namespace headroom {

// One field of a scenario, for people to read.
struct Input {
    QString path;  // as for valueAt()
    QString owner; // "Budget", "Server classes › gen1"; empty at the top
    const Field* field = nullptr;
    QJsonValue value; // its default, if it is not given
    bool given = false;
    bool inList = false;

    QString text() const;
};

// Every field in the order of its declaration, but the scenario's name and description. An item of a list is known by
// its name, or else its trace, and begins with an Input for the list's own field whose value is true.
std::vector<Input> inputsIn(const QJsonObject& scenario, const Progress& progress);

} // namespace headroom
