#pragma once

#include <span>

#include "studio/events.h"
#include "studio/ui.h"

namespace easel::studio {

struct Shortcut {
    const char* keys;
    const char* help;
    KeyPress press;
    void (*act)(const Ui& ui);
};

[[nodiscard]] std::span<const Shortcut> shortcuts();

/// Acts on a key, unless a text field or the plugin has a use for it.
void handle_key(const Ui& ui, KeyPress press);

}  // namespace easel::studio
