#pragma once

#include <optional>

#include "plugin/value.h"

namespace easel::compile {

/// The innermost line of a CPU plugin's own code on this thread's stack, if there is one. For a crash handler.
[[nodiscard]] std::optional<plugin::Where> crash_site();

}  // namespace easel::compile
