#pragma once

#include <cstdint>

namespace easel {

/// What runs a plugin's kernels.
enum class Backend : std::uint8_t {
    automatic,  ///< CUDA, or else the CPU; OpenCL for OpenCL C.
    cuda,
    opencl,
    cpu,
};

}  // namespace easel
