#include "tests/trace/inventories.h"

#include "core/base/files.h"

namespace headroom::test {
namespace {

QString numberText(std::optional<double> number)
{
    return number ? exactText(*number) : "?";
}

} // namespace

Imported importFiles(const NamedFiles& files, const ReadOptions& options)
{
    const Scratch scratch;
    QStringList paths;
    for (const auto& [name, content] : files) {
        paths << scratch.write(name, content);
        if (const QString seeds = qEnvironmentVariable("HEADROOM_SEEDS"); !seeds.isEmpty())
            writeFile(seeds + "/inventory-" + QString::number(qHash(content)), content);
    }
    const Trace trace = importTrace(paths, options);
    if (trace.info.kind != TraceKind::Inventory)
        throw Error("read as " + kindName(trace.info.kind));
    return {trace.as<Inventory>(), trace.info, trace.info.notices.texts(asFlag).join('\n')};
}

Imported importList(const QByteArray& content, const ReadOptions& options)
{
    return importFiles({{"list.csv", content}}, options);
}

QString sizesOf(const Inventory& inventory)
{
    QStringList texts;
    for (const Vm& vm : inventory.vms) {
        const QString text = vm.name + ' ' + numberText(vm.size.vcpu) + ' ' + numberText(vm.size.memoryMb);
        texts << (vm.running ? text : '(' + text + ')');
    }
    return texts.join("; ");
}

QString rulesOf(const Inventory& inventory)
{
    QStringList texts;
    for (const VmRule& rule : inventory.rules) {
        QStringList words{std::array{"apart", "together", "only", "never"}.at(static_cast<std::size_t>(rule.kind))};
        for (const int vm : rule.vms)
            words << inventory.vms.at(vm).listedName;
        for (const int host : rule.hosts)
            words << '@' + inventory.hosts.at(host).name;
        texts << words.join(' ');
    }
    texts.sort();
    return texts.join("; ");
}

} // namespace headroom::test
