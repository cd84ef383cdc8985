#include "core/study/study.h"

namespace headroom {

std::vector<Study> budgetStudies()
{
    return {};
}

} // namespace headroom
