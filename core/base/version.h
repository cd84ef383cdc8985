#pragma once

#include <QString>

namespace headroom {

QString version();

} // namespace headroom
