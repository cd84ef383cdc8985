#pragma once

#include <QScopeGuard>

#include <hwy/targets.h>

namespace headroom::test {

// Calls `work` once with each set of vector instructions that this processor has.
template <class Work>
void withEachInstructionSet(Work&& work)
{
    const auto choose = [](std::int64_t targets) {
        hwy::SetSupportedTargetsForTest(targets);
        hwy::GetChosenTarget().Update(hwy::SupportedTargets());
    };
    const auto restore = qScopeGuard([&] { choose(0); });
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        choose(target);
        work();
    }
}

} // namespace headroom::test
