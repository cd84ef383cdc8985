#pragma once

#include "core/trace/import.h"
#include "tests/support/files.h"
#include "tests/trace/packing.h"

namespace headroom::test {

// Two sheets of RVTools, with made-up rows.
inline const QByteArray vInfo =
    "VM,Powerstate,Template,CPUs,Memory,Provisioned MB,Cluster rule(s),Cluster rule name(s),"
    "Datacenter,Cluster,Host,VM ID\n"
    "dc1,poweredOn,False,2,4096,51200,Anti Affinity,Controllers,site,prod,esx1,vm-1\n"
    "dc2,poweredOn,False,2,4096,51200,Anti Affinity,Controllers,site,prod,esx2,vm-2\n"
    "old,poweredOff,False,1,1024,10240,,,site,prod,esx1,vm-3\n"
    "gold,poweredOff,True,1,1024,10240,,,site,prod,esx1,vm-4\n";
inline const QByteArray vHost =
    "Host,Datacenter,Cluster,in Maintenance Mode,Speed,HT Active,# CPU,Cores per CPU,# Cores,CPU usage %,# Memory\n"
    "esx1,site,prod,False,2600,True,2,8,16,25,262144\n"
    "esx2,site,prod,True,2600,False,2,8,16,0,262144\n";

struct Imported {
    Inventory inventory;
    TraceInfo info;
    QString notices;
};

// With $HEADROOM_SEEDS set, each file is kept there for the fuzzer.
Imported importFiles(const NamedFiles& files, const ReadOptions& options = {});
Imported importList(const QByteArray& content, const ReadOptions& options = {});

// Such as "web 2 4096; (old 1 ?)", where brackets mean that it is off.
QString sizesOf(const Inventory& inventory);
// Such as "apart a b; only c @ n1".
QString rulesOf(const Inventory& inventory);

} // namespace headroom::test
