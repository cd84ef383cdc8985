#pragma once

#include "core/store/encoding.h"
#include "core/trace/jobs.h"

namespace headroom::store {

// Jobs come in millions, so they are stored in batches, each with a column for every member.
QCborValue encode(Encoder& out, const std::vector<Job>& jobs);
void decode(Decoder& in, const QCborValue& cbor, std::vector<Job>& jobs);

} // namespace headroom::store
