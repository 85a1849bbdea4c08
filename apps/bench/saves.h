#pragma once

#include "groups.h"

namespace easel::bench {

inline constexpr Extent saves_window{1280, 720};

/// Paints the picture's left edge with LEVEL, and leaves all of the plugin's work in place.
struct Edit {
    std::string_view plugin;
    std::string_view place;  ///< The statement goes after the next `{` or `;`.
    std::string_view statement;
};

/// Plays a copy of the plugin into the bound framebuffer, and times edits from the save to the picture. Without a
/// baseline of its own, that is an optimized build alone.
[[nodiscard]] Result time_saves(Group& group, Flags options, const Edit& edit, int saves = 3,
                                Measured (*own_baseline)() = nullptr);

/// One for each plugin of the gallery that has no host code, then the slowest of them, a kernel with cuRAND, and the
/// CPU back end.
[[nodiscard]] std::vector<Row> save_rows();
void measure_saves(Group& group);

}  // namespace easel::bench
