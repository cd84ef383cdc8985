#pragma once

#include "core/trace/input/text_source.h"

namespace headroom::reading {

// Calls visit(scanner, line) for each row that is left of a text, on one thread. `linesBefore` have been read already.
template <class Visit>
void visitRows(const SourcePtr& text, const Dialect& dialect, std::int64_t linesBefore, const Progress& progress,
               Visit visit)
{
    ChunkCutter cutter(text, dialect.syntax == Syntax::Delimited);
    std::vector<char> buffer;
    RowScanner scanner;
    for (std::int64_t lines = linesBefore;; lines += scanner.linesDone()) {
        progress.check();
        const std::span<char> chunk = cutter.next(buffer);
        if (chunk.empty())
            return;
        if (const std::optional<LineRefusal> refusal = startChunk(scanner, chunk, dialect))
            refuseLine(text->path(), lines + refusal->line, refusal->reason);
        while (scanner.next())
            visit(std::as_const(scanner), lines + scanner.line());
    }
}

} // namespace headroom::reading
