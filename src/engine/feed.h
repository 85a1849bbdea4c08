#pragma once

#include <cstdint>
#include <memory>

#include "easel/host_array.h"

namespace easel::engine {

/// An input whose contents follow `time`.
class Feed {
public:
    struct Frame {
        std::int64_t index = 0;  ///< Equal indices mean equal contents.
        std::shared_ptr<const HostArray> contents;
    };

    virtual ~Feed() = default;

    /// The contents have the layout of the input's first frame. Blocks, and throws Error.
    [[nodiscard]] virtual Frame at(double time) = 0;
};

}  // namespace easel::engine
