#pragma once

#include "engine/arguments.h"

namespace easel::engine {

/// A plan's draws, as the geometry of each frame.
class Scene {
public:
    void look_through(const Orbit& camera);
    /// Takes this frame's sizes and numbers. Throws Error, with the place, for one that does not fit its buffer.
    void settle(const plugin::Plan& plan, std::span<const double> slots, const Stores& stores);
    /// The geometry as front ends can read it, good until the next call of either. The frame must be done.
    [[nodiscard]] Geometry lend(const plugin::Plan& plan, const Stores& stores, backend::Device& device);

private:
    Geometry geometry_;
    std::vector<Shape> shapes_;
    std::vector<std::vector<std::byte>> copies_;  ///< By resource, for a device whose memory front ends cannot read.
};

}  // namespace easel::engine
