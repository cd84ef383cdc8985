#include "core/health/resources.h"

#include "core/base/text.h"

namespace headroom::health {

QString resourceKey(Resource resource)
{
    return PerResource<const char*>{{"cpu", "memory", "disk", "network"}}[resource];
}

QString resourceTitle(Resource resource)
{
    return PerResource<QString>{{tr("CPU"), tr("Memory"), tr("Disk"), tr("Network")}}[resource];
}

} // namespace headroom::health
