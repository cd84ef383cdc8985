#include "core/study/study.h"

namespace headroom {

std::vector<Study> healthStudies()
{
    return {};
}

} // namespace headroom
