#include "engine/specializer.h"

#include <chrono>

#include "core/pipe.h"
#include "core/text.h"

namespace easel::engine {
namespace {

std::string launch_bounds_of(const compile::Binary& binary, std::size_t entry) {
    const std::optional<unsigned> threads = binary.launch_bounds.at(entry);
    const std::optional<unsigned> blocks = binary.resident_blocks.at(entry);
    if (!threads) return "";
    return blocks ? fmt::format("{}, {}", *threads, *blocks) : std::to_string(*threads);
}

}  // namespace

SpecialBuild build_special(const CompiledPlugin& plugin, plugin::Special special) {
    SpecialBuild build{std::move(special)};
    const plugin::Code& code = plugin.plan.settings.code;
    if (code.language == plugin::Language::opencl) {
        build.failure = "OpenCL C is always compiled as it is";
    } else if (code.is_linked()) {
        build.failure = "a plugin with calls or linked files is compiled as it is";
    } else if (code.debug) {
        build.failure = "this is a build for debugging";
    } else if (std::ranges::count(build.special.passes, true) == 0) {
        build.failure = "each pass runs once, or uses variables that outlive a launch";
    } else {
        try {
            std::vector<plugin::Entry>& entries = build.special.exports.entries;
            for (std::size_t i = 0; i < entries.size(); ++i)
                entries[i].launch_bounds = launch_bounds_of(plugin.binary, i);
            build.binary = plugin.compile_again(build.special.exports);
        } catch (const Error& error) {
            build.failure = split(error.what(), '\n').at(0);
        }
    }
    return build;
}

std::optional<SpecialBuild> Specializer::follow(const std::shared_ptr<const CompiledPlugin>& plugin,
                                                std::span<const double> slots) {
    constexpr double rest_ms = 150;
    if (plugin_ != plugin || !wanted_ || !wanted_->fits(slots)) {
        plugin_ = plugin;
        wanted_ = plugin::specialize(plugin->plan, slots);
        since_change_.lap_ms();
    }
    if (build_.valid()) {
        if (build_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return std::nullopt;
        SpecialBuild build = build_.get();
        if (std::exchange(building_, nullptr) == plugin) return build;
    }
    if (since_change_.elapsed_ms() < rest_ms || plugin->is_quick) return std::nullopt;
    building_ = plugin;
    build_ = std::async(std::launch::async, [plugin, special = *wanted_] {
        leave_signals_to_other_threads();
        return build_special(*plugin, special);
    });
    return std::nullopt;
}

}  // namespace easel::engine
