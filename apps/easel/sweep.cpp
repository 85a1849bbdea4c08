#include "sweep.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "plugin/toml_table.h"

namespace easel::app {
namespace {

plugin::Numbers read_navigation(const std::string& name, std::string_view text, const plugin::Where& flag) {
    const plugin::Value value = flag_value(text, name, flag.source);
    if (name == "view") {
        const plugin::View view = plugin::read_view(value);
        return {view.begin(), view.end()};
    }
    plugin::Numbers numbers = plugin::as_numbers(value);
    if (!plugin::is_camera(numbers))
        plugin::fail_at(flag, "camera is x,y,z,distance,yaw,pitch,fov, with a distance above 0 and a fov below 180");
    return numbers;
}

/// How far the corners have gone when the view's width changes by the same factor in every frame.
double zoom_fraction(const plugin::Numbers& from, const plugin::Numbers& to, double fraction) {
    const double ratio = (to[2] - to[0]) / (from[2] - from[0]);
    if (!(ratio > 0) || ratio == 1) return fraction;
    return std::expm1(fraction * std::log(ratio)) / std::expm1(std::log(ratio));
}

}  // namespace

Sweep::Sweep(const std::string& text, const plugin::Plan& plan) {
    const plugin::Where flag = flag_named("--sweep");
    const auto [name, range] = split_assignment(text, flag.source);
    name_ = name;
    param_ = plan.find_param(name);
    if (param_ == nullptr && !(name == "view" && plan.reads_view()) && !(name == "camera" && plan.reads_camera()))
        plugin::fail_at(flag, "{}", plan.why_no_param(name));
    if (param_ != nullptr && param_->trigger) plugin::fail_at(flag, "\"{}\" is a button, which has no range", name);
    const std::vector<std::string_view> ends = split(range, ':');
    if (ends.size() != 2) plugin::fail_at(flag, "\"{}\" must be NAME=FROM:TO, as in {}=1:8", text, name);
    from_ = param_ != nullptr ? param_->parse(ends[0], flag) : read_navigation(name, ends[0], flag);
    to_ = param_ != nullptr ? param_->parse(ends[1], flag) : read_navigation(name, ends[1], flag);
}

void Sweep::apply(double fraction, engine::FrameInput& input) const {
    if (param_ == nullptr && name_ == "view") fraction = zoom_fraction(from_, to_, fraction);
    plugin::Numbers value(from_.size());
    const bool whole = param_ != nullptr && (param_->is_bool || !is_float(param_->scalar));
    std::ranges::transform(from_, to_, value.begin(), [&](double from, double to) {
        // std::lerp is exact at both ends and never leaves the range.
        const double number = std::lerp(from, to, fraction);
        return whole ? std::round(number) + 0.0 : number;
    });
    if (param_ != nullptr) {
        input.params[name_] = std::move(value);
    } else if (name_ == "view") {
        input.view = {value[0], value[1], value[2], value[3]};
    } else {
        input.camera = {{value[0], value[1], value[2]}, value[3], value[4], value[5], value[6]};
    }
}

std::string Sweep::text() const {
    const plugin::Param numbers;
    return fmt::format("{}={}:{}", name_, numbers.format(from_), numbers.format(to_));
}

}  // namespace easel::app
