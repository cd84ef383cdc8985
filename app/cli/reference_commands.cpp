#include "app/cli/command.h"
#include "core/study/field_reference.h"

namespace headroom::cli {

std::vector<Command> referenceCommands()
{
    return {{.name = "fields", .summary = tr("Which keys does a scenario take?"), .run = [](const Call&) {
                 return fieldReference();
             }}};
}

} // namespace headroom::cli
