#pragma once

#include "core/trace/requests.h"

namespace headroom {

// The stored form of requests [from, to), which are in time order. Project files hold it, so it must stay readable.
QByteArray encodeBlock(const Requests& requests, std::size_t from, std::size_t to);

// Appends the block's requests. Throws if the block is damaged.
void decodeBlock(const RequestBlock& block, Requests& requests);

} // namespace headroom
