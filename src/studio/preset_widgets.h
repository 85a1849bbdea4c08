#pragma once

#include "control/session.h"

namespace easel::studio {

/// Lists, loads and saves the running plugin's presets.
class PresetWidgets {
public:
    /// The session must have a plan.
    void draw(control::Session& session);

private:
    void draw_list(control::Session& session);
    void draw_save(const control::Session& session);

    std::array<char, 128> name_{};
    std::string message_;
};

}  // namespace easel::studio
