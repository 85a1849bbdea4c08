#pragma once

#include <future>
#include <memory>
#include <optional>
#include <string>

#include "core/stopwatch.h"
#include "engine/loader.h"
#include "plugin/special.h"

namespace easel::engine {

/// A version of a plugin, compiled for one set of extents and whole-number parameters.
struct SpecialBuild {
    plugin::Special special;
    compile::Binary binary;
    std::string failure;  ///< Why there is no binary; other values would fare no better.
};

/// Blocks.
[[nodiscard]] SpecialBuild build_special(const CompiledPlugin& plugin, plugin::Special special);

/// Makes such builds in the background, one at a time, once the values have come to rest.
class Specializer {
public:
    /// Call it for each frame that has no build. Returns one when it is ready, though the values may have moved on.
    [[nodiscard]] std::optional<SpecialBuild> follow(const std::shared_ptr<const CompiledPlugin>& plugin,
                                                     std::span<const double> slots);

private:
    std::shared_ptr<const CompiledPlugin> plugin_;
    std::optional<plugin::Special> wanted_;
    Stopwatch since_change_;
    std::shared_ptr<const CompiledPlugin> building_;
    std::future<SpecialBuild> build_;
};

}  // namespace easel::engine
