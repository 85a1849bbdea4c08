#pragma once

#include "gl/context.h"
#include "gui/gui.h"
#include "studio/events.h"
#include "studio/file_chooser.h"
#include "studio/options.h"
#include "studio/overlay.h"
#include "studio/panel.h"
#include "studio/picture_feed.h"
#include "studio/placement.h"

namespace easel::studio {

/// The window: a session's picture beside its panel. A process has one at a time. It leaves GLFW started.
class Studio final : public control::FrontEnd {
public:
    /// The session must outlive it, and have been refreshed. Throws Error.
    Studio(control::Session& session, control::Commands commands, StudioOptions options);

    bool update() override;
    /// Finishes the recording, and saves the screenshot and the preferences.
    void finish() override;
    ~Studio() override;

private:
    /// False if nothing has happened that needs drawing.
    bool wait_for_events();
    void follow_session();
    void take_picture();
    void draw(Extent framebuffer);
    void draw_picture(const Ui& ui, gl::Rectangle area);
    void handle_keys(const Ui& ui);
    void serve_requests();
    void serve_opening();
    [[nodiscard]] control::FileRequest picture_request();
    [[nodiscard]] gl::Rectangle picture_area(Extent framebuffer) const;
    [[nodiscard]] gl::Rectangle within_margins(gl::Rectangle area) const;

    control::Session& session_;
    control::Commands commands_;
    StudioOptions options_;
    control::Preferences preferences_;
    bool fits_picture_;  ///< The window's size came from the picture's, and is not the user's choice.
    gl::Window window_;
    std::optional<gl::DebugLog> debug_log_;
    Events events_;
    gui::Gui gui_;
    Placement placement_;
    PictureFeed feed_;
    Panel panel_;
    Overlay overlay_;
    FileChooser chooser_;
    WidgetMap map_;
    WindowStatus status_;
    Requests requests_;
    Stopwatch since_events_;
    double accept_ms_ = 0;
    int lively_frames_ = 4;
    int generation_ = -1;
    std::optional<bool> applied_vsync_;
};

}  // namespace easel::studio
