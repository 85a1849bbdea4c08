#pragma once

#include <climits>
#include <vector>

#include "core/files.h"

namespace easel::compile {

/// The parts of a CUDA Toolkit that compile plugins. A part that is missing is empty.
struct Toolkit {
    fs::path nvrtc;  ///< A bare name is left to the loader.
    std::vector<fs::path> include_folders;
    fs::path nvcc;
    bool nvcc_is_from_another = false;  ///< Than the toolkit that NVRTC is from.
    fs::path host_compiler;             ///< For nvcc, where the default one does not suit it.
    std::string passed_over;            ///< Why NVRTC is not from the toolkit that the environment names, if it is not.
};

/// Where a toolkit may keep its libraries: NVIDIA's layout, then Debian's, then that of conda and PyPI.
[[nodiscard]] std::vector<fs::path> library_folders(const fs::path& root);

/// Takes each part from the first toolkit that has it, of CUDA 12 up to `newest_major`: under $CUDA_HOME or $CUDA_PATH,
/// around an nvcc on PATH, in /usr/local/cuda, where the toolkit was at build time, or under $EASEL_FALLBACK_TOOLKIT.
[[nodiscard]] Toolkit find_toolkit(int newest_major = INT_MAX);

}  // namespace easel::compile
