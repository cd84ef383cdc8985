#include "core/trace/read/readers.h"

#include <algorithm>
#include <unordered_map>

namespace headroom::reading {
namespace {

constexpr std::uint64_t largestSize = (std::uint64_t{1} << 53) - 1;

// What the cells of an op column mean. The hexadecimal ones are SCSI commands.
std::optional<Op> opNamed(Text cell, Text zeroAndOne)
{
    const std::string word = lowered(trimmed(cell));
    if (!zeroAndOne.empty() && isOneOf(word, "0 1 false true 0.0 1.0"))
        return zeroAndOne[isOneOf(word, "1 true 1.0")] == 'r' ? Op::Read : Op::Write;
    if (isOneOf(word, "read reads rd diskread get gets head getobject 08 28 88 a8 0x08 0x28 0x88 0xa8"))
        return Op::Read;
    if (isOneOf(word, "write writes wr diskwrite put post patch set putobject 0a 2a 8a aa 0x0a 0x2a 0x8a 0xaa"))
        return Op::Write;
    // R or W, with the flags of the Linux block layer around it.
    const std::size_t letter = word.starts_with('f') ? 1 : 0;
    if (word.size() > letter && word.find_first_not_of("fasmeub", letter + 1) == Text::npos &&
        (word[letter] == 'r' || word[letter] == 'w'))
        return word[letter] == 'r' ? Op::Read : Op::Write;
    return std::nullopt;
}

// A request within a round, with its size and op in one word.
struct PackedRequest {
    Nanos time;
    std::uint64_t sizeAndOp;
};

class RequestBatch : public Batch {
public:
    // Orders the requests by member. Those with local times wait for their zone.
    void group()
    {
        if (std::exchange(m_isGrouped, true))
            return;
        ends.assign(memberCount(), 0);
        for (const std::uint32_t member : members)
            ++ends[member];
        std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
        grouped.assign(times.size(), {}); // in order, which fills the cache faster than scattered writes do
        for (std::size_t i = 0; i < times.size(); ++i)
            grouped[ends[members[i]]++] = {times[i], m_sizesAndOps[i]};
    }

    std::vector<PackedRequest> grouped;
    std::vector<std::uint32_t> ends; // of each member's requests

private:
    void prepare(const Layout& layout) override
    {
        m_sizes = layout.all("size");
        m_wholeFactor = m_sizes.size() == 1 && m_sizes[0].unit.factor == std::floor(m_sizes[0].unit.factor)
                            ? std::llround(m_sizes[0].unit.factor)
                            : 0;
        m_largestPlain = m_wholeFactor == 0 ? 0 : largestSize / m_wholeFactor;
        m_workload = columnsOf(layout.all("workload"));
        m_opColumn = layout.columnOf("op");
        const std::string opName = m_opColumn ? parseColumnName(layout.nameOf(*m_opColumn)).key : "";
        m_zeroAndOne = layout.format->zeroIsRead || isOneOf(opName, "iswrite write") ? "rw"
                       : isOneOf(opName, "isread read")                              ? "wr"
                                                                                     : "";
        m_isOpStrict =
            layout.format->anyHeader || layout.format->zeroIsRead || Text(layout.format->name) == "workloadcompactor";
        m_opWithoutColumn = layout.dialect.syntax == Syntax::AccessLog ? Op::Read : Op::Unknown;
        m_opNames = {};
        m_ops.clear();
    }

    void readRows() override
    {
        m_sizesAndOps.clear();
        const std::size_t sizeColumn = m_sizes[0].column;
        const std::uint32_t onlyMember = m_workload.empty() ? memberOf({}, m_workload) : 0;
        forEachRow([&](Cells row) {
            Moment moment;
            if (!readTime(row, moment))
                return timeFlaw();
            std::uint64_t size = 0;
            if (readDigits(row[sizeColumn], size) && size < m_largestPlain) [[likely]]
                size *= m_wholeFactor;
            else if (const Flaw flaw = readOtherSize(row, size))
                return flaw;
            const std::optional<Op> op = m_opColumn ? opOf(row[*m_opColumn]) : m_opWithoutColumn;
            if (!op)
                return Flaw::at(Flaw::Kind::Op, *m_opColumn);
            addRecord(moment, m_workload.empty() ? onlyMember : memberOf(row, m_workload));
            m_sizesAndOps.push_back(size << 2 | static_cast<std::uint64_t>(*op));
            return Flaw();
        });
        m_isGrouped = false;
        if (!hasLocalTimes())
            group();
    }

    // A look-up, since a branch on reads and writes could not be predicted.
    std::optional<Op> opOf(Text cell)
    {
        const std::uint32_t number = m_opNames.numberOf(cell);
        if (number == m_ops.size()) [[unlikely]]
            addOp(cell);
        return m_ops[number];
    }

    void addOp(Text cell)
    {
        const std::optional<Op> op = opNamed(cell, m_zeroAndOne);
        m_ops.push_back(op || m_isOpStrict ? op : Op::Unknown);
    }

    Flaw readOtherSize(Cells row, std::uint64_t& size)
    {
        double sum = 0;
        for (const Binding& binding : m_sizes) {
            const Quantity part = cells().quantity(row[binding.column], binding.unit);
            if (part.state != Quantity::State::Present)
                return Flaw::at(part.state == Quantity::State::Missing ? Flaw::Kind::Missing : Flaw::Kind::Number,
                                binding.column);
            if (part.unit->base != binding.unit.base)
                return Flaw::at(Flaw::Kind::Unit, binding.column);
            sum += part.value;
            if (part.value < 0 || sum > largestSize)
                return Flaw::at(Flaw::Kind::Negative, binding.column);
        }
        size = static_cast<std::uint64_t>(std::llround(sum));
        if (std::abs(static_cast<double>(size) - sum) > 1e-3)
            tally().remark(Remark::RoundedSize);
        return {};
    }

    std::vector<Binding> m_sizes; // summed
    std::uint64_t m_wholeFactor = 1;
    std::uint64_t m_largestPlain = 0;
    std::vector<std::size_t> m_workload;
    std::optional<std::size_t> m_opColumn;
    Op m_opWithoutColumn = Op::Unknown;
    Text m_zeroAndOne; // what they stand for, as two letters
    bool m_isOpStrict = false;
    NameTable m_opNames;
    std::vector<std::optional<Op>> m_ops;
    std::vector<std::uint64_t> m_sizesAndOps;
    bool m_isGrouped = false;
};

class RequestReader : public KindReader {
public:
    RequestReader(RequestSink& sink, bool needsOrder, bool hasSeveralFiles)
        : m_sink(sink), m_needsOrder(needsOrder), m_hasSeveralFiles(hasSeveralFiles)
    {
    }

    std::unique_ptr<Batch> newBatch() const override { return std::make_unique<RequestBatch>(); }

    void take(Batch& taken) override
    {
        auto& batch = static_cast<RequestBatch&>(taken);
        if (m_file != &batch.file())
            startFile(batch.file());
        batch.group();
        m_workloadOfMember.resize(m_file->members.size(), noWorkload);
        std::uint32_t start = 0;
        for (std::uint32_t member = 0; member < batch.ends.size(); start = batch.ends[member++]) {
            if (batch.ends[member] == start)
                continue;
            const std::size_t workload = workloadOf(batch.fileMember(member));
            if (m_pieces[workload].empty())
                m_waiting.push_back(workload);
            m_pieces[workload].emplace_back(batch.grouped.data() + start, batch.ends[member] - start);
        }
    }

    std::size_t planTasks() override
    {
        m_tasks = std::exchange(m_waiting, {});
        return m_tasks.size();
    }

    // Hands one workload's requests of a round to the sink.
    void runTask(std::size_t task) override
    {
        const std::size_t workload = m_tasks[task];
        thread_local Requests requests;
        gather(m_pieces[workload], requests);
        m_pieces[workload].clear();
        requests.sortByTime();
        RequestStream& stream = m_streams[workload];
        if (m_needsOrder && stream.totals.count > 0 && requests.time.front() < stream.totals.last)
            throw OutOfOrder();
        stream.totals.add(totalsOf(requests, 0, requests.count()));
        stream.wholeSeconds = stream.wholeSeconds && inWholeSeconds(requests);
        m_sink.add(workload, requests);
    }

    void finish(Trace& trace, Notices& notices, const Progress& /*progress*/) override
    {
        std::int64_t unknown = 0;
        for (const RequestStream& stream : m_streams)
            unknown += stream.totals.unknownOps;
        if (unknown > 0 && m_hasOps) {
            notices.add(counted(unknown, tr("%1 request is marked as neither a read nor a write."),
                                tr("%1 requests are marked as neither a read nor a write.")));
        }
        for (const QString& label : m_filesWithUnnamed)
            notices.add(tr("Requests that name no workload are taken as one more, with the name of their file."),
                        label);
        if (m_isContinued)
            notices.add(tr("A workload that several files name is taken as one."));
        trace.streams = std::move(m_streams);
        if (m_file)
            trace.info.sizeUnit = toQString(m_file->layout.find("size")->unit.base);
    }

private:
    using Piece = std::span<const PackedRequest>;
    static constexpr std::size_t noWorkload = -1;

    static void gather(const std::vector<Piece>& pieces, Requests& requests)
    {
        std::size_t count = 0;
        for (const Piece& piece : pieces)
            count += piece.size();
        requests.resize(count);
        Nanos* time = requests.time.data();
        std::int64_t* size = requests.size.data();
        Op* op = requests.op.data();
        for (const Piece piece : pieces) {
            for (const PackedRequest request : piece) {
                *time++ = request.time;
                *size++ = static_cast<std::int64_t>(request.sizeAndOp >> 2);
                *op++ = static_cast<Op>(request.sizeAndOp & 3);
            }
        }
    }

    void startFile(const TableFile& file)
    {
        if (m_file && m_file->layout.find("size")->unit.base != file.layout.find("size")->unit.base)
            throw Error(tr("One of %1 and %2 counts bytes and the other tokens. Import them separately.")
                            .arg(m_file->path, file.path));
        m_file = &file;
        m_workloadOfMember.clear();
        m_hasOps = m_hasOps || file.layout.find("op");
    }

    std::size_t workloadOf(std::uint32_t member)
    {
        std::size_t& workload = m_workloadOfMember[member];
        if (workload != noWorkload)
            return workload;
        QString name = memberName(m_file->members.name(member), '_');
        if (name.isEmpty() && m_file->layout.find("workload"))
            m_filesWithUnnamed << m_file->label;
        if (name.isEmpty())
            name = m_file->label;
        else if (m_hasSeveralFiles && m_file->layout.format->namesAreLocal)
            name = m_file->label + '/' + name;
        const auto [found, isNew] = m_workloads.try_emplace(name, m_streams.size());
        m_isContinued = m_isContinued || !isNew;
        if (isNew) {
            m_sink.open(m_streams.size(), name);
            m_streams.push_back({.name = name, .wholeSeconds = true});
            m_pieces.emplace_back();
        }
        return workload = found->second;
    }

    RequestSink& m_sink;
    bool m_needsOrder;
    bool m_hasSeveralFiles;
    bool m_hasOps = false;
    bool m_isContinued = false;
    QStringList m_filesWithUnnamed;
    const TableFile* m_file = nullptr;
    std::vector<std::size_t> m_workloadOfMember;
    std::unordered_map<QString, std::size_t> m_workloads;
    std::vector<RequestStream> m_streams;
    std::vector<std::vector<Piece>> m_pieces; // for each workload
    std::vector<std::size_t> m_waiting;
    std::vector<std::size_t> m_tasks;
};

} // namespace

std::unique_ptr<KindReader> newRequestReader(RequestSink& sink, bool needsOrder, bool hasSeveralFiles)
{
    return std::make_unique<RequestReader>(sink, needsOrder, hasSeveralFiles);
}

QString memberName(Text parts, char between)
{
    return toQString(parts).split(namePartMark, Qt::SkipEmptyParts).join(between);
}

} // namespace headroom::reading
