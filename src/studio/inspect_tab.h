#pragma once

#include "studio/ui.h"

namespace easel::studio {

/// Chooses a picture and how it is shown, and gives its values: a histogram, and a magnifier on the element under the
/// pointer.
void draw_inspect_tab(const Ui& ui);

}  // namespace easel::studio
