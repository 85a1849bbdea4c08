#pragma once

#include "engine/engine.h"
#include "source/inspection.h"

namespace easel::source {

/// What the settings say of one of the plugin's pictures, as of the last frame; its contours are left to the caller.
/// Axes follow the view. With `needs_axes`, a flat picture gets some even if the settings give none. Call it before
/// the picture is borrowed. Blocks if there are arrows.
[[nodiscard]] figure::Legend plugin_legend(engine::Engine& engine, int resource, const figure::Sampler& sample,
                                           bool needs_axes = false);

/// That picture with its legend, for a viewer. One that has no pixels to show gives way to the screen.
[[nodiscard]] Offer plugin_offer(engine::Engine& engine, int resource, const figure::Sampler& sample);

}  // namespace easel::source
