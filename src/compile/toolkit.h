#pragma once

#include "core/files.h"

namespace easel::compile {

/// The CUDA Toolkit on this machine. A part that is missing is empty.
struct Toolkit {
    fs::path nvcc;
    fs::path root;
};

/// Looks under $CUDA_HOME and $CUDA_PATH, on PATH, in /usr/local/cuda, and where the toolkit was at build time.
[[nodiscard]] Toolkit find_toolkit();

}  // namespace easel::compile
