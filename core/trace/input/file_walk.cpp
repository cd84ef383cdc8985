#include "core/trace/input/file_walk.h"

#include "core/base/system.h"
#include "core/trace/input/foreign_formats.h"

#include <QDirIterator>

#include <algorithm>

namespace headroom::reading {
namespace {

constexpr std::size_t deepestNesting = 2;

QString withoutExtensions(QString name)
{
    static const QStringList extensions{"gz",    "zst",    "xz",   "bz2", "tar", "tgz",    "zip",
                                        "csv",   "tsv",    "psv",  "txt", "log", "dat",    "json",
                                        "jsonl", "ndjson", "xlsx", "swf", "spc", "curves", "nmon"};
    for (qsizetype dot = name.lastIndexOf('.'); dot > 0; dot = name.lastIndexOf('.')) {
        if (!extensions.contains(QStringView(name).sliced(dot + 1), Qt::CaseInsensitive))
            break;
        name.truncate(dot);
    }
    return name;
}

[[noreturn]] void refuseNesting(const QString& path)
{
    throw Error(tr("%1 has archives nested over two deep. Unpack the outer ones first.").arg(path));
}

} // namespace

bool isWorkbook(ByteSource& source)
{
    if (packingOf(source) != Packing::Zip)
        return false;
    constexpr std::size_t nameOffset = 30; // of the first entry
    const std::string_view start = source.peek(64);
    const std::string_view name = start.substr(std::min(nameOffset, start.size()));
    return name.starts_with("[Content_Types].xml") || name.starts_with("_rels/") || name.starts_with("docProps/") ||
           name.starts_with("xl/");
}

FileWalk::FileWalk(const QStringList& paths, Progress progress)
    : m_progress(std::move(progress)), m_severalFiles(paths.size() > 1)
{
    for (const QString& path : paths) {
        const QFileInfo file(path);
        if (file.isDir()) {
            addFolder(path);
            continue;
        }
        if (file.exists() && !file.isFile())
            m_pipe = path;
        const QString label = withoutExtensions(file.fileName());
        m_waiting.push_back({path, label, file.absoluteDir().dirName() + '/' + label});
        m_bytesInAll += file.size();
    }
    // A file that is named twice is read once, and files of one name all get their folder's too.
    QSet<QString> seen;
    std::erase_if(m_waiting, [&](const Place& place) {
        const qsizetype before = seen.size();
        seen.insert(pathKey(place.path));
        return seen.size() == before;
    });
    QHash<QString, int> uses;
    for (const Place& place : m_waiting)
        ++uses[place.label];
    for (Place& place : m_waiting) {
        if (uses[place.label] > 1)
            place.label = place.longLabel;
    }
}

void FileWalk::addFolder(const QString& path)
{
    m_severalFiles = true;
    const QDir folder(path);
    if (!folder.isReadable())
        throw Error(tr("Cannot read the folder %1.").arg(path));
    QStringList names;
    for (QDirIterator files(path, QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
        m_progress.check();
        names << folder.relativeFilePath(QFileInfo(files.next()).absoluteFilePath());
        m_bytesInAll += files.fileInfo().size();
    }
    names.sort();
    const QString folderName = QDir(folder.absolutePath()).dirName();
    for (const QString& name : names) {
        if (isWanted(name))
            m_waiting.push_back(
                {folder.filePath(name), withoutExtensions(name), folderName + '/' + withoutExtensions(name)});
    }
}

bool FileWalk::isWanted(const QString& relativePath)
{
    const QString name = relativePath.section('/', -1).toLower();
    const bool isHidden = relativePath.startsWith('.') || relativePath.contains("/.") || name.startsWith("~$");
    if (isHidden || relativePath.startsWith("__MACOSX/") || name == "thumbs.db" || name == "desktop.ini")
        return false;
    // The last is the list of disks that comes with Alibaba's block traces.
    static const QStringList stems{"readme", "license", "licence",   "copying",    "disclaimer",
                                   "md5",    "md5sums", "sha256sum", "sha256sums", "device_size"};
    static const QStringList extensions{"md", "pdf", "html", "png", "jpg", "md5", "sha256"};
    if (!stems.contains(name.section('.', 0, 0)) && !extensions.contains(name.section('.', 1).section('.', -1)))
        return true;
    m_documents << relativePath;
    return false;
}

std::optional<InputFile> FileWalk::next()
{
    while (!m_archives.empty() || !m_waiting.empty()) {
        m_progress.check();
        std::optional<InputFile> file;
        if (m_archives.empty()) {
            const Place place = std::move(m_waiting.front());
            m_waiting.pop_front();
            file = enter(openFile(place.path, m_bytesRead), place);
        } else if (const std::optional<Archive::Entry> entry = m_archives.back().archive->next()) {
            const QString name = QDir::cleanPath(entry->name);
            const QString label = withoutExtensions(name);
            // An archive's top folder says nothing, until two of them hold files of one name.
            const Place place{.label = label.sliced(label.indexOf('/') + 1),
                              .longLabel = label.contains('/') ? label : m_archives.back().label + '/' + label};
            if (isWanted(name))
                file = enter(entry->bytes, place);
        } else {
            m_archives.pop_back();
        }
        if (file)
            return file;
    }
    return std::nullopt;
}

std::optional<InputFile> FileWalk::enter(SourcePtr bytes, const Place& place)
{
    Packing packing = packingOf(*bytes);
    for (std::size_t layers = 0; packing == Packing::Gzip || packing == Packing::OtherCompression; ++layers) {
        if (layers == deepestNesting)
            refuseNesting(bytes->path());
        bytes = decompress(bytes, m_progress);
        packing = packingOf(*bytes);
    }
    refuseForeignFormat(*bytes);
    if (packing != Packing::None && !isWorkbook(*bytes)) {
        if (m_archives.size() == deepestNesting)
            refuseNesting(bytes->path());
        m_archives.push_back({openArchive(bytes, m_progress), place.label});
        m_severalFiles = true;
        return std::nullopt;
    }
    QString label = m_labels.contains(place.label) ? place.longLabel : place.label;
    if (m_labels.contains(label))
        label = unusedName(label, m_labels.values());
    m_labels.insert(label);
    return InputFile{std::move(bytes), label};
}

QStringList FileWalk::waitingPaths() const
{
    QStringList paths;
    for (const Place& place : m_waiting)
        paths << place.path;
    return paths;
}

double FileWalk::share() const
{
    return std::min(1.0, static_cast<double>(m_bytesRead) / static_cast<double>(m_bytesInAll + 1));
}

} // namespace headroom::reading
