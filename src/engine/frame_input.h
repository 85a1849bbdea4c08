#pragma once

#include <map>

#include "plugin/plan.h"

namespace easel::engine {

/// Parameters by name. One that is absent, or does not suit the plugin, has its default.
using ParamValues = std::map<std::string, plugin::Numbers, std::less<>>;

[[nodiscard]] inline const plugin::Numbers& value_of(const plugin::Param& param, const ParamValues& values) {
    const auto found = values.find(param.name);
    return found != values.end() && param.objection(found->second).empty() ? found->second : param.initial;
}

struct Pointer {
    bool present = false;
    std::array<double, 2> position{};  ///< As fractions of the picture as shown, from its top left.
    unsigned buttons = 0;
    unsigned keys = 0;
    friend bool operator==(const Pointer&, const Pointer&) = default;
};

/// Everything that a frame depends on, apart from the plugin and its buffers.
struct FrameInput {
    ParamValues params;
    std::optional<plugin::View> view;  ///< Without one, the plugin's own.
    std::optional<Orbit> camera;
    std::optional<bool> specialize;
    Pointer pointer;
    Extent window{1280, 720};
    double time = 0;
    double dt = 1.0 / 60;
    std::int64_t frame = 0;

    friend bool operator==(const FrameInput&, const FrameInput&) = default;

    /// A trigger is true for one frame.
    void release_triggers(const plugin::Plan& plan) {
        for (const plugin::Param& param : plan.params) {
            if (param.trigger) params.erase(param.name);
        }
    }
};

}  // namespace easel::engine
