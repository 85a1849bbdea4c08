#pragma once

#include "control/session.h"

namespace easel::studio {

/// Draws a control for each parameter, by group, and applies what the user does with them.
void draw_params(control::Session& session);

}  // namespace easel::studio
