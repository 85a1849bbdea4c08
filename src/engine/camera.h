#pragma once

#include "plugin/settings.h"

namespace easel::engine {

/// The numbers of an easel::Camera: its camera-to-world matrix by rows, then its field of view. As in OpenGL, it looks
/// along its -z with y up; at yaw and pitch 0 it sits on the target's +z side.
[[nodiscard]] std::array<double, 17> camera_numbers(const Orbit& orbit);

/// The view, widened about its centre until the pixels of a screen of this size are square in it.
[[nodiscard]] plugin::View with_square_pixels(plugin::View view, Extent screen);

/// How a camera sees geometry; it has no shapes.
[[nodiscard]] Geometry geometry_for(const Orbit& camera);

/// The view that kernels get on a screen of this size: the chosen one or else the plugin's, after `square_pixels`.
[[nodiscard]] plugin::View shown_view(const plugin::Settings& settings, const std::optional<plugin::View>& chosen,
                                      Extent screen);

}  // namespace easel::engine
