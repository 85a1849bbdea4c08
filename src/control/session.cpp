#include "control/session.h"

#include <algorithm>
#include <cmath>

#include "core/numbers.h"

namespace easel::control {

using engine::Controls;

Session::Session(Launch launch, std::optional<std::int64_t> frames, std::function<void()> notify)
    : launch_(std::move(launch)),
      runner_(*launch_.opened.device,
              {.input = launch_.input,
               .fixed_step = frames.has_value(),
               .last_frame = frames ? std::optional(*frames - 1) : std::nullopt},
              std::move(notify)) {
    refresh();
}

void Session::refresh() {
    runner_.get(status_);
    runner_.get(controls_);
}

void Session::set_param(const plugin::Param& param, plugin::Numbers value) {
    const ScalarRange limits = range_of(param.scalar);
    const double low = std::max(param.min.value_or(limits.lowest), limits.lowest);
    const double high = std::min(param.max.value_or(limits.highest), limits.highest);
    for (double& number : value) {
        if (std::isnan(number)) return;
        const double origin = param.min.value_or(0);
        if (param.step) number = origin + std::round((number - origin) / *param.step) * *param.step;
        number = is_float(param.scalar) ? std::clamp(number, low, high)
                                        : std::clamp(std::round(number), std::ceil(low), std::floor(high));
    }
    runner_.edit([&](Controls& controls) { controls.input.params[param.name] = std::move(value); });
}

void Session::reset_param(const plugin::Param& param) {
    runner_.edit([&](Controls& controls) { controls.input.params.erase(param.name); });
}

void Session::set_playing(bool playing) {
    runner_.edit([&](Controls& controls) { controls.playing = playing; });
}

void Session::set_window(Extent size) {
    if (size != controls_.input.window) runner_.edit([&](Controls& controls) { controls.input.window = size; });
    if (!std::exchange(offered_, true)) runner_.offer(launch_.plugin);
    refresh();
}

}  // namespace easel::control
