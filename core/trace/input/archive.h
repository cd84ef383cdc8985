#pragma once

#include "core/base/progress.h"
#include "core/trace/input/byte_source.h"

#include <optional>

namespace headroom::reading {

enum class Packing { None, Gzip, OtherCompression, Tar, Zip };

Packing packingOf(ByteSource& source);

// The content of a compressed file. Its checksum is verified when the end is read.
SourcePtr decompress(const SourcePtr& source, const Progress& progress);

// The regular files of a tar or zip archive, in turn.
class Archive {
public:
    struct Entry {
        QString name;
        SourcePtr bytes; // readable until the next entry is asked for
    };

    virtual ~Archive() = default;
    virtual std::optional<Entry> next() = 0;
};

std::shared_ptr<Archive> openArchive(const SourcePtr& source, const Progress& progress);

} // namespace headroom::reading
