#pragma once

#include "core/trace/read/readers.h"

#include <map>

namespace headroom::reading {

// The columns that the rows of a series or telemetry file are read from.
struct SampleColumns {
    std::vector<std::size_t> names;
    std::vector<Binding> values;
};

// The units that cells give themselves, for one column of one member.
struct CellUnits {
    std::string base;
    std::int64_t line = 0; // of the first such cell
    std::size_t cells = 0;
};
using CellUnitMap = std::map<std::pair<std::uint32_t, std::size_t>, CellUnits>;

// The rows of one file, in file order.
struct SampleTable {
    const TableFile* file = nullptr;
    SampleColumns columns;
    std::vector<Nanos> times;
    std::vector<std::uint32_t> members;
    std::vector<std::vector<double>> values; // for each of columns.values, in its base unit; NaN where missing
    CellUnitMap cellUnits;
};

// What series and telemetry share: rows of a time, a name and numbers that may be missing.
class SampleReader : public KindReader {
public:
    using ColumnChoice = SampleColumns (*)(const Layout&);

    explicit SampleReader(ColumnChoice columnsOf) : m_columnsOf(columnsOf) {}

    std::unique_ptr<Batch> newBatch() const override;
    void take(Batch& taken) override;

protected:
    std::vector<SampleTable>& tables() { return m_tables; }

private:
    ColumnChoice m_columnsOf;
    std::vector<SampleTable> m_tables;
};

} // namespace headroom::reading
