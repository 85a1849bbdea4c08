#pragma once

#include "engine/engine.h"

namespace easel::engine {

/// What to show in place of the plugin's own picture.
struct Inspection {
    std::string resource = "screen";
    int slice = 0;
    int channel = -1;  ///< -1 for all of them.
    /// Without a range or a colour map, the screen keeps its own; anything else is grey over its own values.
    std::optional<ValueRange> range;
    std::optional<Colormap> colormap;

    friend bool operator==(const Inspection&, const Inspection&) = default;
};

struct Statistics {
    double min = 0;  ///< Of the finite values, as stored.
    double max = 0;
    std::size_t nans = 0;
    std::size_t infinities = 0;
    std::array<float, 64> histogram{};  ///< From min to max.
};

/// Of one channel, or with -1 of the colour channels together.
[[nodiscard]] Statistics statistics_of(const HostArray& values, int channel);

/// A slice as it was at one frame.
struct Snapshot {
    Inspection of;
    HostArray values;
    Statistics statistics;
    Display display;
    int slices = 1;
    /// How the values are laid out in the picture: a long single row is folded, and may lose part of its last fold.
    Extent shown;

    /// From the least value to the greatest, as the display counts them.
    [[nodiscard]] ValueRange full_range() const;
};

/// An inspection of a resource that is gone, or that has no pixels to show, is one of the screen. Blocks.
[[nodiscard]] Snapshot take_snapshot(Engine& engine, const Inspection& inspection);

/// The engine's last frame, shown as in an earlier snapshot of the same plugin.
[[nodiscard]] Picture inspected_picture(Engine& engine, const Snapshot& snapshot);

}  // namespace easel::engine
