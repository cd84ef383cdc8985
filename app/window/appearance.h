#pragma once

class QMenu;

namespace headroom {

// Applies the font, and the theme that the user last chose. Call once, before any window is made.
void restoreAppearance();

// Adds the choice of a light or dark theme, or the desktop's.
void addThemeChoices(QMenu& menu);

} // namespace headroom
