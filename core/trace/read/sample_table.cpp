#include "core/trace/read/sample_table.h"

#include "core/trace/input/text_source.h"

namespace headroom::reading {
namespace {

QString otherUnitReason(Text unit, Text earlier)
{
    return tr("a value is in %1, but earlier ones of its series are in %2.").arg(toQString(unit), toQString(earlier));
}

class SampleBatch : public Batch {
public:
    explicit SampleBatch(SampleReader::ColumnChoice columnsOf) : m_columnsOf(columnsOf) {}

    std::vector<double> values; // row by row
    CellUnitMap cellUnits;

private:
    void prepare(const Layout& layout) override
    {
        m_columns = m_columnsOf(layout);
        m_unitColumn = layout.columnOf("unit");
        m_neededNames = columnsOf(layout.all("node"));
        std::ranges::copy(columnsOf(layout.all("task")), std::back_inserter(m_neededNames));
        m_percentEndsAt100 = layout.format->percentEndsAt100;
    }

    void readRows() override
    {
        values.clear();
        cellUnits.clear();
        const std::uint32_t onlyMember = m_columns.names.empty() ? memberOf({}, {}) : 0;
        forEachRow([&](Cells row) {
            Moment moment;
            if (!readTime(row, moment))
                return timeFlaw();
            for (const std::size_t column : m_neededNames) {
                if (isEmptyCell(row[column]))
                    return Flaw::at(Flaw::Kind::Missing, column);
            }
            const std::size_t start = values.size();
            if (const Flaw flaw = readValues(row)) {
                values.resize(start);
                return flaw;
            }
            addRecord(moment, m_columns.names.empty() ? onlyMember : memberOf(row, m_columns.names));
            for (const auto& [value, base] : m_rowUnits)
                noteUnit(value, base);
            return Flaw();
        });
    }

    Flaw readValues(Cells row)
    {
        m_rowUnits.clear();
        const Unit* const rowUnit = m_unitColumn ? unitInCell(row[*m_unitColumn]) : nullptr;
        std::int64_t missing = 0;
        for (const Binding& binding : m_columns.values) {
            const Quantity quantity = cells().quantity(row[binding.column], rowUnit ? *rowUnit : binding.unit);
            if (quantity.state == Quantity::State::Unreadable)
                return Flaw::at(Flaw::Kind::Number, binding.column);
            const bool isPresent = quantity.state == Quantity::State::Present && quantity.value >= 0 &&
                                   (!m_percentEndsAt100 || quantity.value <= 100);
            if (isPresent && quantity.unit != &binding.unit && quantity.unit->base != binding.unit.base) {
                if (!binding.unit.base.empty())
                    return Flaw::at(Flaw::Kind::Unit, binding.column);
                m_rowUnits.emplace_back(&binding - m_columns.values.data(), quantity.unit->base);
            }
            values.push_back(isPresent ? quantity.value : std::numeric_limits<double>::quiet_NaN());
            missing += !isPresent;
        }
        tally().missingValues += missing;
        return {};
    }

    const Unit* unitInCell(Text cell)
    {
        if (cell != m_unitText)
            m_unit = unitOf(m_unitText = cell);
        return trimmed(cell).empty() ? nullptr : &m_unit;
    }

    void noteUnit(std::size_t value, const std::string& base)
    {
        CellUnits& units = cellUnits.try_emplace({members.back(), value}, CellUnits{base, line()}).first->second;
        if (units.base != base)
            throw LineRefusal{line(), otherUnitReason(base, units.base)};
        ++units.cells;
    }

    SampleReader::ColumnChoice m_columnsOf;
    SampleColumns m_columns;
    std::optional<std::size_t> m_unitColumn;
    std::vector<std::size_t> m_neededNames; // columns
    bool m_percentEndsAt100 = false;
    std::string m_unitText;
    Unit m_unit;
    std::vector<std::pair<std::size_t, std::string>> m_rowUnits;
};

} // namespace

std::unique_ptr<Batch> SampleReader::newBatch() const
{
    return std::make_unique<SampleBatch>(m_columnsOf);
}

void SampleReader::take(Batch& taken)
{
    const auto& batch = static_cast<const SampleBatch&>(taken);
    if (m_tables.empty() || m_tables.back().file != &batch.file())
        m_tables.push_back({.file = &batch.file(), .columns = m_columnsOf(batch.file().layout)});
    SampleTable& table = m_tables.back();
    table.times.insert(table.times.end(), batch.times.begin(), batch.times.end());
    for (const std::uint32_t member : batch.members)
        table.members.push_back(batch.fileMember(member));
    const std::size_t width = table.columns.values.size();
    table.values.resize(width);
    for (std::size_t column = 0; column < width; ++column) {
        for (std::size_t at = column; at < batch.values.size(); at += width)
            table.values[column].push_back(batch.values[at]);
    }
    for (const auto& [place, units] : batch.cellUnits) {
        CellUnits& all =
            table.cellUnits.try_emplace({batch.fileMember(place.first), place.second}, CellUnits{units.base})
                .first->second;
        if (all.base != units.base)
            refuseLine(table.file->path, batch.fileLine(units.line), otherUnitReason(units.base, all.base));
        all.cells += units.cells;
    }
}

} // namespace headroom::reading
