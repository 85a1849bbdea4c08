#pragma once

// Kernels launched by hand, as a program without the framework would. Defined only in builds with CUDA.

#include "easel/extent.h"
#include "easel/stream.h"

namespace easel::bench {

/// The wave as it is usually written: one pixel a thread, in 16x16 blocks.
void launch_classic_wave(void* pixels, Extent size, float time, cudaStream_t stream);
/// The kernel of assets/bench/grid_stride.cu, with its launch.
void launch_grid_stride_wave(void* pixels, Extent size, float time, cudaStream_t stream);
/// An even number of sweeps by the kernel of assets/bench/jacobi.cu, from `field` to `spare` and back.
void launch_jacobi_sweeps(float* field, float* spare, int side, int sweeps, float time, cudaStream_t stream);

}  // namespace easel::bench
