#pragma once

#include <map>
#include <mutex>

namespace headroom::budget {

// Remembers the results of a pure function. Two threads that ask for a new key at once both compute it.
template <class Key, class Result>
class Memo {
public:
    template <class Compute>
    const Result& get(const Key& key, Compute&& compute) const
    {
        std::unique_lock lock(m_mutex);
        if (const auto known = m_results.find(key); known != m_results.end())
            return known->second;
        lock.unlock();
        Result result = compute();
        lock.lock();
        return m_results.emplace(key, std::move(result)).first->second;
    }

private:
    mutable std::mutex m_mutex;
    mutable std::map<Key, Result> m_results;
};

} // namespace headroom::budget
