#pragma once

#include "reports/formats/document.hpp"

namespace gpubench {

/// `gpubench compare`. Throws InputError when the two have no measured row in common, and nothing
/// in NEW says why.
Document compare(const Report& base, const Report& fresh, double threshold);

}  // namespace gpubench
