#include "core/scenario/record.h"
#include "core/store/encoding.h"
#include "core/store/records.h"

namespace headroom::store {

// A recipe is kept as a scenario file writes it.
static QCborValue encode(Encoder& out, const ReadOptions& recipe)
{
    return encode(out, toJson(recipe));
}

static void decode(Decoder&, const QCborValue& cbor, ReadOptions& recipe)
{
    recordOf<ReadOptions>().read(recipe, cbor.toMap().toJsonObject());
}

template <>
inline constexpr auto membersOf<RejectedLine> = std::tuple{
    Member{"file", &RejectedLine::file}, Member{"line", &RejectedLine::line}, Member{"reason", &RejectedLine::reason}};

template <>
inline constexpr auto membersOf<TraceInfo> = std::tuple{Member{"kind", &TraceInfo::kind},
                                                        Member{"format", &TraceInfo::format},
                                                        Member{"clock", &TraceInfo::clock},
                                                        Member{"first", &TraceInfo::first},
                                                        Member{"last", &TraceInfo::last},
                                                        Member{"rows", &TraceInfo::rows},
                                                        Member{"rejected", &TraceInfo::rejected},
                                                        Member{"missing_values", &TraceInfo::missingValues},
                                                        Member{"rejected_lines", &TraceInfo::rejectedLines},
                                                        Member{"size_unit", &TraceInfo::sizeUnit},
                                                        Member{"members", &TraceInfo::members},
                                                        Member{"notices", &TraceInfo::notices},
                                                        Member{"hash", &TraceInfo::hash}};

template <>
inline constexpr auto membersOf<StoredTrace> =
    std::tuple{Member{"name", &StoredTrace::name}, Member{"source_paths", &StoredTrace::sourcePaths},
               Member{"recipe", &StoredTrace::recipe}, Member{"info", &StoredTrace::info}};

template <>
inline constexpr auto membersOf<StoredScenario> =
    std::tuple{Member{"id", &StoredScenario::id}, Member{"json", &StoredScenario::json}};

template <>
inline constexpr auto membersOf<ResultName> =
    std::tuple{Member{"scenario", &ResultName::scenario}, Member{"study", &ResultName::study}};

template <>
inline constexpr auto membersOf<BaseFile> =
    std::tuple{Member{"path", &BaseFile::path}, Member{"revision", &BaseFile::revision}};

template <>
inline constexpr auto membersOf<Manifest> =
    std::tuple{Member{"traces", &Manifest::traces}, Member{"scenarios", &Manifest::scenarios},
               Member{"results", &Manifest::results}, Member{"base", &Manifest::base}};

void writeManifest(Database& database, const Manifest& manifest, const Progress& progress)
{
    writeValue(database, manifestKey, manifest, progress);
}

Manifest readManifest(Database& database, const Progress& progress)
{
    return readValue<Manifest>(database, manifestKey, progress);
}

} // namespace headroom::store
