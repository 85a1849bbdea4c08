#pragma once

#include "control/digits.h"
#include "control/preferences.h"
#include "control/session.h"

namespace easel::control {

/// A window's x, y, width and height.
using WindowPlace = std::array<int, 4>;

/// A plugin that the user has left, and can go back to.
struct KeptPlugin {
    std::string title;
    std::int64_t frame = 0;
    std::size_t held_bytes = 0;

    [[nodiscard]] std::string detail() const { return fmt::format("frame {}, {}", frame, bytes_text(held_bytes)); }
};

/// What the program around a viewer adds to it. Any may be empty. They are called on the front end's thread.
struct Commands {
    /// These open a gallery plugin by name, or a plugin or data file; or take a dropped file, which may instead be an
    /// input for the open plugin. They return what to tell the user, and throw Error.
    std::function<std::string(Session&, const std::string& name)> open_demo;
    std::function<std::string(Session&, const std::filesystem::path&)> open_file;
    std::function<std::string(Session&, const std::filesystem::path&)> drop_file;
    /// The plugins that were left, starting with the one that Back leads to. The next two take an index among them.
    std::function<std::vector<KeptPlugin>()> kept;
    std::function<std::string(Session&, std::size_t index)> go_back;
    /// Frees its memory. If the open plugin had too little, it tries again.
    std::function<void(Session&, std::size_t index)> close_kept;
    /// A shell command that opens what is shown as it is now.
    std::function<std::string()> command_line;
    /// Called whenever the user may have changed something. False, or an Error, ends the viewer.
    std::function<bool(const Session&, WindowPlace, const Preferences&)> go_on;
    /// Called once the user has left, before the window is closed.
    std::function<void()> finish;
};

/// One of the two ways to draw a Session: a window, or a page. It belongs to the thread that makes it.
class FrontEnd {
public:
    FrontEnd() = default;
    FrontEnd(const FrontEnd&) = delete;
    FrontEnd& operator=(const FrontEnd&) = delete;
    virtual ~FrontEnd() = default;

    /// Waits a moment at most for something to do, and does it. It never waits for a kernel, nor for a browser.
    /// False when the user has left.
    virtual bool update() = 0;
    /// Saves what is kept after it. Throws Error.
    virtual void finish() {}
};

}  // namespace easel::control
