#pragma once

#include "core/base/progress.h"

namespace headroom::reading {

constexpr std::size_t mostUnpackedBytes = 1 << 30;

// An xlsx file in the forms that liborcus 0.17 reads. It verifies no checksums and sets no limit, finds no part by an
// absolute path, passes over text that is not shared, crashes on array formulas and on ill-formed XML, and ignores the
// 1904 calendar.
struct WorkbookPackage {
    QByteArray zip;
    bool countsFrom1904 = false;
};

// `path` is for messages.
WorkbookPackage repackWorkbook(const QString& path, const QByteArray& content, const Progress& progress);

} // namespace headroom::reading
