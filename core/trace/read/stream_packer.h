#pragma once

#include "core/trace/import.h"

namespace headroom::reading {

// Compresses requests as they come. Unlike other sinks it takes batches that go back in time, and sorts at the end.
class StreamPacker : public RequestSink {
public:
    void open(std::size_t workload, const QString& name) override;
    void add(std::size_t workload, const Requests& batch) override;
    void restart() override { m_workloads.clear(); }

    std::vector<RequestStream> finish(const Progress& progress);

private:
    struct Workload {
        RequestStream stream; // its blocks may overlap until the end
        Requests waiting;
    };

    std::vector<Workload> m_workloads;
};

} // namespace headroom::reading
