#pragma once

#include "plugin/plan.h"

namespace easel::plugin {

/// Gives each resource of a bound plan its format, checks every use against it, and tells each pixel function's entry
/// how to store its result. Throws Error for a use that does not fit.
void settle_formats(Plan& plan, const FileLayouts& files, ScreenStorage storage);

}  // namespace easel::plugin
