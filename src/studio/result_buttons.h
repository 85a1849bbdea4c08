// Buttons that save what a run has made, through the file chooser.
#pragma once

#include "studio/ui.h"

namespace easel::studio {

/// Each draws nothing if the session has no such thing.
void draw_state_buttons(const Ui& ui);
void draw_measures_button(const Ui& ui);
/// For the inspected picture.
void draw_save_values_button(const Ui& ui);
void draw_save_profile_button(const Ui& ui, const control::LineProfile& profile);

/// After a fault: takes up the last state, or declines it.
void draw_state_offer(const Ui& ui);

}  // namespace easel::studio
