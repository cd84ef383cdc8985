#include "core/study/study.h"

namespace headroom {

std::vector<Study> autoscaleStudies()
{
    return {};
}

} // namespace headroom
