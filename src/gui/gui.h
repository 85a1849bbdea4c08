#pragma once

#include "gl/window.h"

namespace easel::gui {

/// The height of a line of text, before HiDPI scaling.
inline constexpr float line_pixels = 16;

/// Dear ImGui on a window, with the project's font and theme. A process has one at a time. It stores no files.
class Gui {
public:
    /// The window must outlive it.
    explicit Gui(const gl::Window& window);
    Gui(const Gui&) = delete;
    Gui& operator=(const Gui&) = delete;
    ~Gui();

    /// Widgets go between these two. `end_frame` draws them over the framebuffer.
    void begin_frame();
    void end_frame();

    /// What sizes in the layout are multiplied by to give the window's units, on a HiDPI screen.
    [[nodiscard]] float scale() const { return scale_; }

private:
    /// Follows the screen that the window is on.
    void rescale();

    const gl::Window& window_;
    float scale_ = 0;
    float density_ = 0;
};

/// Text that is drawn in its scope has letters of one width. It needs a Gui's frame.
class FixedWidthText {
public:
    FixedWidthText();
    FixedWidthText(const FixedWidthText&) = delete;
    FixedWidthText& operator=(const FixedWidthText&) = delete;
    ~FixedWidthText();
};

}  // namespace easel::gui
