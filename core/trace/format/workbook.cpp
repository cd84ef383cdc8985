#include "core/trace/format/document.h"

namespace headroom::reading {

std::vector<TableText> readWorkbook(const InputFile& file, const Progress& /*progress*/)
{
    throw Error(tr("%1 is an xlsx workbook. Save it as CSV.").arg(file.bytes->path()));
}

} // namespace headroom::reading
