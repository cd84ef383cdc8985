#pragma once

namespace headroom {

// Sets the application's font, in which reports are set too. Both programs call it, so that their reports are alike.
void useHeadroomFont();

} // namespace headroom
