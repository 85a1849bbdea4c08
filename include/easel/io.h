#pragma once

#include <filesystem>

#include "easel/host_array.h"

namespace easel {

/// Saves `array` as the extension says. The file appears whole or not at all. Throws Error.
///  - `.npy`: any array, in its own type, with shape ([depth,] [height,] width [, channels]).
///  - `.png`: 2D arrays of one to four 8- or 16-bit unsigned channels.
void write_array(const std::filesystem::path& path, const HostArray& array);

}  // namespace easel
