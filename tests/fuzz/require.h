#pragma once

#include <cstdio>
#include <cstdlib>
#include <source_location>

namespace headroom::fuzz {

// libFuzzer keeps the input that ends in abort().
inline void require(bool holds, std::source_location place = std::source_location::current())
{
    if (holds)
        return;
    std::fprintf(stderr, "%s:%u: a requirement does not hold\n", place.file_name(), place.line());
    std::abort();
}

} // namespace headroom::fuzz
