#pragma once

#include "control/pass_history.h"
#include "studio/ui.h"

namespace easel::studio {

/// Where a frame's time goes: each pass by the device's own clock, its launches, and presenting.
class ProfileTab {
public:
    void draw(const Ui& ui);

private:
    control::PassHistory history_;
};

}  // namespace easel::studio
