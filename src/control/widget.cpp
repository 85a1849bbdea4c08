#include "control/widget.h"

#include <algorithm>
#include <cmath>

#include "core/numbers.h"
#include "core/text.h"

namespace easel::control {

Widget widget_for(const plugin::Param& param) {
    if (param.trigger) return Widget::button;
    if (!param.choices.empty()) return Widget::choice;
    if (param.is_bool && param.initial.size() == 1) return Widget::checkbox;
    if (param.color) return Widget::color;
    if (!param.min || !param.max || *param.min == *param.max) return Widget::fields;
    return param.initial.size() == 2 && !param.log ? Widget::pad : Widget::sliders;
}

std::string label_of(const plugin::Param& param) { return replace_all(param.name, "_", " "); }

std::optional<plugin::Numbers> settled(const plugin::Param& param, plugin::Numbers value) {
    const ScalarRange limits = range_of(param.scalar);
    const double low = std::max(param.min.value_or(limits.lowest), limits.lowest);
    const double high = std::min(param.max.value_or(limits.highest), limits.highest);
    for (double& number : value) {
        if (std::isnan(number)) return std::nullopt;
        const double origin = param.min.value_or(0);
        if (param.step) number = origin + std::round((number - origin) / *param.step) * *param.step;
        number = is_float(param.scalar) ? std::clamp(number, low, high)
                                        : std::clamp(std::round(number), std::ceil(low), std::floor(high));
    }
    return value;
}

}  // namespace easel::control
