#pragma once

#include <memory>
#include <string>

#include "easel/error.h"
#include "easel/host_array.h"

namespace easel {

template <class T, int Dimensions>
class SharedTexture;

/// A window that shows one picture a frame, with controls over it. Its GL context is current on the thread that
/// makes it, which must be the main one; make it before the shared textures that it shows. A process has one at a
/// time. For pan and zoom, colour maps or a browser, see Viewer.
///
/// For tests and recordings: with EASEL_FRAMES=N in the environment it closes after N frames, 1/60 s of `time_s` apart.
class Window {
public:
    /// Throws Error if there is no display, or no OpenGL on it.
    Window(const std::string& title, Extent size);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// False once the user has closed it or pressed Ctrl+Q.
    [[nodiscard]] bool is_open() const;
    /// In pixels; empty while it is minimized.
    [[nodiscard]] Extent extent() const;
    /// When this frame began, from 0 for the first.
    [[nodiscard]] float time_s() const;

    /// Controls for this frame, top to bottom, told apart by their labels. Each returns whether the user changed or
    /// pressed it.
    bool slider(const std::string& label, float& value, float min, float max);
    bool slider(const std::string& label, int& value, int min, int max);
    bool checkbox(const std::string& label, bool& value);
    bool button(const std::string& label);
    void text(const std::string& line);

    /// Ends the frame: draws the picture to fit, then the controls, and waits for the display. Row 0 is on top, one
    /// channel is grey, floats show 0..1, and alpha is ignored.
    /// A texture must not be mapped, and must hold floats, halves, or unsigned 8- or 16-bit integers.
    template <class T>
    void show(const SharedTexture<T, 2>& picture) {
        show_texture(picture.gl_name());
    }
    void show(const HostArray& picture);

private:
    void show_texture(unsigned name);

    class Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace easel
