#include "core/study/study.h"

namespace headroom {

std::vector<Study> auctionStudies()
{
    return {};
}

} // namespace headroom
