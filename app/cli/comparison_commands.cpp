#include "app/cli/command.h"

namespace headroom::cli {

std::vector<Command> comparisonCommands()
{
    return {};
}

} // namespace headroom::cli
