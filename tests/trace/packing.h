#pragma once

#include <QByteArray>
#include <QString>

#include <vector>

namespace headroom::test {

using NamedFiles = std::vector<std::pair<QString, QByteArray>>;

// `filter` is "gzip", "zstd", "xz" or "bzip2".
QByteArray compressed(const QByteArray& content, const char* filter);
// `format` is "zip" or "pax".
QByteArray archived(const NamedFiles& files, const char* format);

// An xlsx workbook. Each sheet is lines of cells that commas part. A cell is text, a number, or a number after a
// letter: D for a date, P for a percentage, F for the saved result of a formula. F alone is a formula without one, and
// text after ' is not shared. A sheet that starts with < is the XML of its rows. Sheets after the first have absolute
// paths.
QByteArray workbook(const NamedFiles& sheets, bool countsFrom1904 = false);

} // namespace headroom::test
