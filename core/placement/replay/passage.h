#pragma once

#include <cstdint>
#include <vector>

namespace headroom::placement {

// A request on its way through a server.
struct Passage {
    double arrivedS = 0;
    double readyS = 0;            // when it reached the stage that it is at; at the end, when it left the last
    const float* workS = nullptr; // as recorded, for each stage
    std::uint32_t flow = 0;
    float leftS = 0; // of its work at the stage that it is at
};

// A request's work at a stage.
inline float workOf(const Passage& passage, std::size_t stage, double workFactor)
{
    return static_cast<float>(passage.workS[stage] * workFactor);
}

// First in, first out.
class Lane {
public:
    bool empty() const { return m_first == m_passages.size(); }
    Passage& front() { return m_passages[m_first]; }
    void push(const Passage& passage) { m_passages.push_back(passage); }
    void pop()
    {
        constexpr std::size_t worthMoving = 4096;
        ++m_first;
        if (m_first == m_passages.size() || (m_first > worthMoving && 2 * m_first > m_passages.size())) {
            m_passages.erase(m_passages.begin(), m_passages.begin() + static_cast<std::ptrdiff_t>(m_first));
            m_first = 0;
        }
    }

private:
    std::vector<Passage> m_passages;
    std::size_t m_first = 0;
};

} // namespace headroom::placement
