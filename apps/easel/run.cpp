#include <algorithm>

#include "commands.h"
#include "control/recent_files.h"
#include "core/files.h"
#include "core/text.h"
#include "gl/window.h"
#include "supervisor.h"
#include "workspace.h"

namespace easel::app {
namespace {

/// With no display there is still something to look at.
void render_instead(const CommandLine& command) {
    if (command.studio.present != present::Path::automatic || !command.studio.screenshot.empty()) {
        fail("--present and --screenshot need a window, and there is no display; `easel render` needs none");
    }
    const fs::path output = unused_path(fs::path(command.options.plugin).stem(), ".png");
    Flags flags = command.options;
    if (flags.until) flags.frames = std::min(*flags.until, flags.frames.value_or(*flags.until));
    render(flags, {.outputs = {output}}, exit_on_fault(flags));
    fmt::print("There is no display, so the picture was saved as {}\n", fs::absolute(output).string());
}

void check_screenshot(const fs::path& file) {
    if (file.empty()) return;
    if (lowercase(file.extension().string()) != ".png")
        fail<UsageError>("--screenshot: \"{}\" must end in .png", file.string());
    check_writable(file);
}

/// A fault keeps what has been recorded.
FaultPolicy keeping(const std::shared_ptr<studio::Recording>& recording, FaultPolicy faults) {
    faults.end_process = [recording, end = faults.end_process](const std::string& message) {
        // On a busy machine or a cold disk, ffmpeg can take many seconds just to start.
        constexpr std::chrono::seconds patience(60);
        prolong_crash_report(patience);
        const std::string outcome = recording->conclude(patience);
        end(outcome.empty() ? message : message + "\n" + outcome);
    };
    return faults;
}

/// `has_compiled` is whether the plugin on the command line did.
bool has_frames_left(const control::Session& session, bool has_compiled) {
    const source::Status& status = session.status();
    const bool is_counted = session.controls().last_frame.has_value();
    if (is_counted && !status.frame_error.empty()) throw Error(status.frame_error);
    // A plugin that compiled but cannot be launched was named on the command line, so that is where it is reported.
    if (has_compiled && session.generation() == 0 && !session.is_loaded() && !status.load_error.empty())
        throw Error(status.load_error);
    return !is_counted || !session.is_loaded() || status.busy || !session.is_playing();
}

void show_window(const CommandLine& command, FaultPolicy faults, RecoveryState* recovery) {
    const Flags& flags = command.options;
    detail::ViewerSetup setup{.kind = ViewerKind::window, .window = command.studio};
    setup.window.introduces_itself = true;
    setup.window.recording_fps = flags.fps;
    // A run of so many frames must end rather than wait for a save, and leaves the user's preferences alone.
    if (!flags.frames) setup.window.preferences.reset();
    Workspace workspace(flags, plugin::ScreenStorage::display, keeping(setup.window.recording, std::move(faults)),
                        recovery, !flags.frames);
    if (workspace.follows_fault()) setup.window.resumed = {recovery->window(), recovery->preferences()};
    const fs::path named = flags.plugin;
    const bool is_demo = !named.has_extension() && !named.has_parent_path();
    if (!flags.frames && !is_demo && !workspace.follows_fault()) control::add_recent_file(named);
    setup.commands.go_on = [has_compiled = workspace.plugin().plugin() != nullptr](const control::Session& session,
                                                                                   auto&&...) {
        return has_frames_left(session, has_compiled);
    };
    try {
        workspace.show(std::move(setup));
    } catch (const Error& error) {
        if (!std::string_view(error.what()).starts_with("cannot open a window")) throw;
        fail("{}. `easel render` needs no display", error.what());
    }
}

}  // namespace

int run_window(const CommandLine& command) {
    if (!gl::has_display()) {
        render_instead(command);
        return 0;
    }
    check_screenshot(command.studio.screenshot);
    return run_interactively(command.options, [&](FaultPolicy faults, RecoveryState* recovery) {
        show_window(command, std::move(faults), recovery);
    });
}

}  // namespace easel::app
