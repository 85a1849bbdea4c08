#pragma once

#include "control/handover.h"
#include "control/session.h"
#include "gl/context.h"
#include "gui/gui.h"
#include "present/presenter.h"
#include "studio/panel.h"

namespace easel::studio {

struct StudioOptions {
    present::Path present = present::Path::automatic;
    bool vsync = true;
    std::string screenshot;  ///< Where to save the window on leaving, if anywhere.
    std::optional<control::Handover::Geometry> geometry;
};

/// The window: a plugin's picture beside its panel. It belongs to the main thread.
class Studio {
public:
    /// With a number of frames, it closes after showing that many. It keeps `handover` up to date, if there is one.
    Studio(control::Launch launch, control::SessionOptions session_options, StudioOptions options,
           control::Handover* handover = nullptr);

    [[nodiscard]] const control::Session& session() const { return session_; }

    /// Handles input and draws the window once, without waiting for any kernel. False when it is time to leave.
    bool update();
    /// Saves the screenshot. Throws Error if the run ended in a failure.
    void finish();

private:
    void wait_for_events();
    void handle_keys();
    void report_changes();
    void save_handover();
    /// The error that the run cannot go on after; empty if there is none.
    [[nodiscard]] std::string fatal_error() const;
    [[nodiscard]] gl::Rectangle picture_area(Extent framebuffer) const;
    void draw(Extent framebuffer);

    StudioOptions options_;
    gl::Window window_;
    std::optional<gl::DebugLog> debug_log_;
    gui::Gui gui_;
    // The session's thread stops before the presenter frees anything.
    present::Presenter presenter_;
    control::Session session_;
    control::Handover* handover_;
    Panel panel_;

    Stopwatch since_events_;
    Stopwatch since_picture_;
    double frame_ms_ = 0;
    int lively_frames_ = 1;
    bool leaving_ = false;
    bool reported_ = false;
    std::string reported_error_;
};

}  // namespace easel::studio
