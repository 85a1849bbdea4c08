// What a file loses on its way to the format that kernels get.
#pragma once

#include "easel/host_array.h"
#include "plugin/settings.h"

namespace easel::engine {

/// Whether a picture has colour in channels that `format` lacks.
[[nodiscard]] bool drops_colour(const HostArray& picture, Format format);
[[nodiscard]] std::string dropped_colour_text(const plugin::ResourceSettings& resource, Format format);

/// Returns a warning if `format` would change the values; if the settings chose it, only for a change that could be
/// seen. In that case, a resource with `rescale` has its values mapped to 0..1.
[[nodiscard]] std::string prepare_narrowing(HostArray& array, Format format, const plugin::ResourceSettings& resource);

}  // namespace easel::engine
