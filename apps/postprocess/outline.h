#pragma once

#include <easel/texture_view.h>

/// Queues a cartoon filter: four levels of each colour, and black where the picture changes quickly.
void outline(easel::Sampler<uchar4, 2> scene, easel::Surface<uchar4, 2> result, cudaStream_t stream);
