#include "app/cli/command.h"

namespace headroom::cli {

std::vector<Command> traceCommands()
{
    return {};
}

} // namespace headroom::cli
