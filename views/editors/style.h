#pragma once

#include "views/charts/theme.h"

namespace headroom {

// Gives the whole application Headroom's flat look in these colors. Widgets take their colors from the palette; muted
// text is its PlaceholderText.
void applyTheme(const Theme& theme);

} // namespace headroom
