#pragma once

#include "studio/ui.h"

namespace easel::studio {

/// The top of the panel: play, step, reset and record, and a plugin's time and rate.
void draw_transport(const Ui& ui);

}  // namespace easel::studio
