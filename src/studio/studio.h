#pragma once

#include "control/handover.h"
#include "control/reporter.h"
#include "gl/context.h"
#include "gui/gui.h"
#include "present/presenter.h"
#include "studio/events.h"
#include "studio/overlay.h"
#include "studio/panel.h"
#include "studio/placement.h"
#include "studio/recording.h"

namespace easel::studio {

struct StudioOptions {
    present::Path present = present::Path::automatic;
    bool vsync = true;
    std::string screenshot;  ///< Where to save the window on leaving, if anywhere.
    /// Kept up to date, for the process that follows a fault; and where this one starts from, if it is that process.
    control::Handover* handover = nullptr;
};

/// The window: a plugin's picture beside its panel. It belongs to the main thread.
class Studio {
public:
    /// With a number of frames it closes after showing that many, and neither reads nor keeps preferences.
    Studio(const control::Options& options, control::Launch launch, control::SessionOptions session_options,
           StudioOptions studio_options);

    [[nodiscard]] control::Workspace& workspace() { return workspace_; }

    /// Handles input and draws the window once, without waiting for any kernel. False when it is time to leave.
    bool update();
    /// Saves the screenshot and the preferences. Throws Error if the run ended in a failure.
    void finish();

private:
    [[nodiscard]] control::Session& session() { return workspace_.session(); }
    /// False if nothing has happened that needs drawing.
    bool wait_for_events();
    void follow_workspace();
    void take_picture();
    void report_changes();
    void draw(Extent framebuffer);
    void serve_requests();
    void save_picture();
    void save_handover();
    [[nodiscard]] gl::Rectangle picture_area(Extent framebuffer) const;
    /// The error that the run cannot go on after; empty if there is none.
    [[nodiscard]] std::string fatal_error();

    StudioOptions options_;
    bool keeps_preferences_;
    control::Preferences preferences_;
    gl::Window window_;
    std::optional<gl::DebugLog> debug_log_;
    Events events_;
    gui::Gui gui_;
    Placement placement_;
    control::Log log_;
    control::Reporter reporter_{log_};
    // The session's thread stops before the presenter frees anything.
    std::optional<present::Presenter> presenter_;
    Recording recording_;
    control::Workspace workspace_;

    Panel panel_;
    Overlay overlay_;
    WidgetMap map_;
    Facts facts_;
    Requests requests_;

    Stopwatch since_events_;
    Stopwatch since_picture_;
    double accept_ms_ = 0;
    int lively_frames_ = 4;
    int generation_ = -1;
    double fps_;
    std::optional<bool> applied_vsync_;
};

}  // namespace easel::studio
