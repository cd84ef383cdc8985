#include "core/base/version.h"

namespace headroom {

QString version()
{
    return HEADROOM_VERSION;
}

} // namespace headroom
