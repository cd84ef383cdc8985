#include "core/study/study.h"

namespace headroom {

std::vector<Study> placementStudies()
{
    return {};
}

} // namespace headroom
