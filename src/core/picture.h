#pragma once

#include "core/display.h"

struct CUstream_st;

namespace easel {

/// A finished 2D picture, borrowed from the engine until it runs its next frame.
struct Picture {
    const void* data = nullptr;
    Layout layout;
    Display display;
    /// When set, `data` is CUDA device memory and work on it belongs on this stream. Otherwise it is host memory.
    CUstream_st* stream = nullptr;
};

}  // namespace easel
