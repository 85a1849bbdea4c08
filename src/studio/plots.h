#pragma once

#include "studio/ui.h"

namespace easel::studio {

/// A chart for each of the session's plots, one under the other.
void draw_plots(const Ui& ui);

}  // namespace easel::studio
