#pragma once

#include <QByteArray>

#include <span>

namespace headroom::store {

// Codes words in nearly as few bits as their distribution allows. It learns that as it goes, so a short column pays for
// no table. No word has more than `widest` bits.
QByteArray rangeEncode(std::span<const std::uint64_t> words, int widest);

// Any bytes give some words.
void rangeDecode(QByteArrayView bytes, int widest, std::span<std::uint64_t> words);

} // namespace headroom::store
