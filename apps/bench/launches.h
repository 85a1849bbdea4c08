#pragma once

// Kernels launched by hand, as a program without the framework would. Defined only in builds with CUDA.

#include <string_view>
#include "easel/extent.h"
#include "easel/stream.h"

namespace easel::bench {

/// The launcher of assets/bench/launcher.cu.
void launch_ramp(float3* out, Extent size);

/// The wave as it is usually written: one pixel a thread, in 16x16 blocks.
void launch_classic_wave(void* pixels, Extent size, float time, cudaStream_t stream);
/// The kernel of assets/bench/grid_stride.cu, with its launch.
void launch_grid_stride_wave(void* pixels, Extent size, float time, cudaStream_t stream);
/// An even number of sweeps by the kernel of assets/bench/jacobi.cu, from `field` to `spare` and back.
void launch_jacobi_sweeps(float* field, float* spare, int side, int sweeps, float time, cudaStream_t stream);

/// The kernels of assets/bench/ordinary.cu, in 16x16 blocks: the one that fills `cells`, and any other by its name.
void launch_scatter(float* cells, Extent size, cudaStream_t stream);
void launch_ordinary(std::string_view name, float* out, const float* cells, Extent size, int number, float time,
                     cudaStream_t stream);
/// A step of a simulation, which does `rounds` of arithmetic for each element. It leaves waves that move with `step`;
/// or, if that is negative, a ramp from 0 in the top row to 1 in the bottom one.
void launch_field_step(float* field, Extent size, int rounds, int step, cudaStream_t stream);
/// Holds every thread of every multiprocessor for so long.
void launch_full_occupation(double time_ms, cudaStream_t stream);

}  // namespace easel::bench
