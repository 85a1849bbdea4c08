#pragma once

#include <cstdint>

namespace easel {

/// How CUDA reaches a GL texture or buffer.
enum class Sharing : std::uint8_t {
    automatic,  ///< `direct` where that works, else `copy`.
    direct,     ///< The same memory. Where that cannot work, the constructor throws Error with the reason.
    copy,       ///< Through the host, on any GL context. Starting and ending a mapping both block.
};

}  // namespace easel
