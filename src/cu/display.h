#pragma once

#include "core/picture.h"
#include "core/sampling.h"
#include "core/yuv.h"
#include "easel/device_memory.h"

namespace easel::cu {

/// Queues the conversion of a picture in device memory to RGBA8, top row first, on the picture's stream.
void convert_to_surface(const Picture& picture, cudaSurfaceObject_t out);
void convert_to_memory(const Picture& picture, void* out);
/// The same for easel::resample_for_display.
void resample_to_memory(const Picture& picture, const Resampling& to, std::uint32_t* out, std::size_t out_width);

/// Queues easel::convert_to_yuv, from and to device memory.
void convert_to_yuv(const std::uint32_t* rgba, YuvLayout layout, std::uint8_t* out, CUstream_st* stream);

/// Queues easel::sample_picture. `out` is device memory.
void sample_to_memory(const Picture& picture, const Lattice& lattice, double* out);

/// easel::finite_range of the channel that is displayed, for device memory. `scratch` holds at least a ValueRange.
/// Blocks.
[[nodiscard]] ValueRange finite_range(const Picture& picture, const DeviceMemory& scratch);

}  // namespace easel::cu
