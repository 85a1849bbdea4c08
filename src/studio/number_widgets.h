// Sliders and fields for one number each. They show the text that they are given, and the exact value for typing.
#pragma once

#include <string>

#include "easel/format.h"

namespace easel::studio {

/// An ImGui format that shows `shown`, and has every digit of `value` once the user starts to type.
[[nodiscard]] std::string number_format(const std::string& shown, double value, Scalar scalar);

struct Slider {
    double low = 0;
    double high = 1;
    bool is_log = false;
    std::string shown;
    Scalar scalar = Scalar::f64;
};

/// Like ImGui's slider, but its knob runs along the lower edge, clear of the digits.
bool slide(double& value, const Slider& slider);

/// Whether the change that a widget has just reported came from the pointer, and not from typing.
[[nodiscard]] bool was_dragged();

}  // namespace easel::studio
