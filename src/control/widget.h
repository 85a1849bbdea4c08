// What a control looks like. The window and the page only draw what this chooses.
#pragma once

#include <array>

#include "plugin/param.h"

namespace easel::control {

enum class Widget : std::uint8_t {
    button,
    choice,
    checkbox,
    color,
    // Numbers can be typed into the rest.
    sliders,  ///< One for each component.
    pad,      ///< Two sliders, and a pad that moves both.
    fields,   ///< Numbers with no range, to drag or type.
};
inline constexpr std::array widget_names{"button", "choice", "checkbox", "color", "sliders", "pad", "fields"};

[[nodiscard]] Widget widget_for(const plugin::Param& param);
[[nodiscard]] std::string label_of(const plugin::Param& param);

/// A component as its control shows it: with as many digits as a drag can change.
[[nodiscard]] std::string shown_text(const plugin::Param& param, double number);
/// What a drag to `number` sets, which has no more digits than are shown. A typed value does not go through this.
[[nodiscard]] double dragged_value(const plugin::Param& param, double number);

/// What the control makes of a value: within its range, and on its step. Nothing if a component is NaN.
[[nodiscard]] std::optional<plugin::Numbers> settled(const plugin::Param& param, plugin::Numbers value);

}  // namespace easel::control
