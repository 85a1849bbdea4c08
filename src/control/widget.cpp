#include "control/widget.h"

#include <algorithm>
#include <cmath>

#include "control/digits.h"
#include "core/numbers.h"
#include "core/text.h"

namespace easel::control {
namespace {

/// A power of ten that is no more than a pixel of the slider; 0 if there is no slider.
double notch_of(const plugin::Param& param) {
    constexpr double pixels = 200;
    if (widget_for(param) == Widget::fields || !param.min || !param.max) return 0;
    return std::pow(10.0, std::floor(std::log10(*param.max / pixels - *param.min / pixels)));
}

}  // namespace

Widget widget_for(const plugin::Param& param) {
    if (param.trigger) return Widget::button;
    if (!param.choices.empty()) return Widget::choice;
    if (param.is_bool && param.initial.size() == 1) return Widget::checkbox;
    if (param.color) return Widget::color;
    if (!param.min || !param.max || *param.min == *param.max) return Widget::fields;
    return param.initial.size() == 2 && !param.log ? Widget::pad : Widget::sliders;
}

std::string label_of(const plugin::Param& param) { return replace_all(param.name, "_", " "); }

std::string shown_text(const plugin::Param& param, double number) {
    if (!is_float(param.scalar)) return fmt::format("{:.0f}", number);
    const double notch = notch_of(param);
    // A step such as 0.125 has digits beyond its first.
    const int digits = param.step ? digits_to_resolve(number, *param.step / 1000, 4)
                                  : digits_to_resolve(number, notch, notch > 0 ? 3 : 4);
    return rounded_text(number, std::min(digits, exact_digits(number, param.scalar)));
}

double dragged_value(const plugin::Param& param, double number) {
    if (param.step || !is_float(param.scalar) || number == param.min || number == param.max) return number;
    if (const double notch = notch_of(param); std::isnormal(notch) && !param.log)
        number = std::round(number / notch) * notch;
    return parse_number(shown_text(param, number)).value_or(number);
}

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
