#pragma once

#include "studio/ui.h"

namespace easel::studio {

/// The sources' controls and presets, and the window's own settings.
class ControlsTab {
public:
    void draw(const Ui& ui);

private:
    void draw_presets(const Ui& ui);
    void draw_save_preset(const Ui& ui);

    std::array<char, 128> preset_name_{};
    std::array<int, 2> typed_size_{};
};

}  // namespace easel::studio
