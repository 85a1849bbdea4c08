#pragma once

#include <string>

#include "easel/format.h"
#include "easel/sampling.h"

namespace easel::cu {

/// `640x480 rgba8`.
[[nodiscard]] std::string describe(const Layout& layout);

/// The array that holds a typed texture. One dimension becomes a single row: GL cannot share a 1D texture, and the
/// linear filter blends all of a 1D array with the border above it.
[[nodiscard]] inline Layout array_layout(const Layout& layout) {
    return {layout.extent, layout.dimensions == 1 ? 2 : layout.dimensions, layout.format};
}

/// Throws Error unless a typed texture of `format` has some way to be sampled so.
void require_typed_sampling(Format format, Sampling sampling);

/// Throws Error unless `count` elements, in rows `pitch_bytes` apart (0: packed), can hold all of `layout`.
void require_room(const Layout& layout, std::size_t count, std::size_t pitch_bytes);

}  // namespace easel::cu
