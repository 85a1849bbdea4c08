#pragma once

#include "studio/ui.h"

namespace easel::studio {

/// Draws a control for each parameter, by group, and applies what the user does with them.
void draw_params(const Ui& ui);

}  // namespace easel::studio
