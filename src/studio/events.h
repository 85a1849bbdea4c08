#pragma once

#include <string>
#include <vector>

#include "gl/window.h"

namespace easel::studio {

struct KeyPress {
    int key = 0;  ///< GLFW's.
    bool control = false;

    friend constexpr bool operator==(const KeyPress&, const KeyPress&) = default;
};

/// Collects what GLFW reports only by callback. Make it before the Gui, which passes these on.
class Events {
public:
    explicit Events(const gl::Window& window);
    Events(const Events&) = delete;
    Events& operator=(const Events&) = delete;
    ~Events() = default;

    /// Set by any key, by the pointer, and when the window needs painting.
    bool stirred = false;
    std::vector<KeyPress> presses;
    /// The same by their place on the keyboard. They may have been let go already.
    std::vector<int> pressed_places;
    std::vector<std::string> dropped_files;
};

}  // namespace easel::studio
