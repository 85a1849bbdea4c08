#pragma once

#include "easel/extent.h"
#include "easel/stream.h"

namespace easel::benchmarks {

/// The wave as it is usually written by hand: one pixel a thread, in 16x16 blocks, straight into a mapped PBO.
void launch_classic_wave(uchar4* pixels, Extent size, float time, cudaStream_t stream);

}  // namespace easel::benchmarks
