#pragma once

#include "easel/io.h"
#include "plugin/settings.h"

namespace easel::engine {

/// An input's or a buffer's file, in the format that kernels get. Throws Error, starting with the setting's place.
[[nodiscard]] ReadResult read_input(const plugin::ResourceSettings& resource);

}  // namespace easel::engine
