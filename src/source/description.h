#pragma once

#include "engine/frame_input.h"

namespace easel::source {

/// What a source offers and listens to. It changes seldom, and then as a whole.
struct Description {
    std::string title;
    std::string text;
    std::vector<plugin::Param> params;
    /// The pictures that can be inspected, whether or not they are shown.
    std::vector<std::string> pictures;

    bool reads_view = false;
    bool reads_camera = false;
    bool reads_buttons = false;
    bool reads_keys = false;
    /// Where the view and the camera start.
    plugin::View view{};
    bool square_pixels = false;
    Orbit camera;
    bool specialize = false;

    /// Its pictures take their size from the room that the viewer has.
    bool follows_window = false;
    /// It holds more than its picture, and so takes a new size only when it is reset.
    bool has_buffers = false;
    std::string code_hash;

    [[nodiscard]] const plugin::Param* find_param(std::string_view name) const;
    [[nodiscard]] std::vector<std::string> param_names() const;
};

[[nodiscard]] Description describe(const plugin::Plan& plan);

/// Warnings about the controls that were guessed and have not been set.
[[nodiscard]] std::vector<std::string> guessed_controls(const std::vector<plugin::Param>& params,
                                                        const engine::ParamValues& values);

}  // namespace easel::source
