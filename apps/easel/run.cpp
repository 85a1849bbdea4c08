#include "commands.h"
#include "control/preset.h"
#include "core/files.h"
#include "core/text.h"
#include "supervisor.h"

namespace easel::app {
namespace {

/// With no display there is still something to look at.
void render_instead(const CommandLine& command) {
    if (command.studio.present != present::Path::automatic || !command.studio.screenshot.empty()) {
        fail("--present and --screenshot need a window, and there is no display; `easel render` needs none");
    }
    const fs::path output = unused_path(fs::path(command.options.plugin).stem(), ".png");
    record::render(command.options, {.output = output}, exit_on_fault(command.options));
    fmt::print("There is no display, so the picture was saved as {}\n", fs::absolute(output).string());
}

void check_screenshot(const fs::path& file) {
    if (file.empty()) return;
    if (lowercase(file.extension().string()) != ".png")
        fail<UsageError>("--screenshot: \"{}\" must end in .png", file.string());
    if (file.has_parent_path() && !fs::is_directory(file.parent_path()))
        fail("cannot write {}: its folder does not exist", file.string());
}

void show_window(const CommandLine& command, engine::FaultPolicy faults, control::Handover* handover) {
    const std::string fault = handover != nullptr ? handover->fault() : "";
    const control::Options options = fault.empty() ? command.options : handover->options(command.options);
    studio::StudioOptions studio_options = command.studio;
    studio_options.handover = handover;
    // A run of so many frames must end rather than wait for a save.
    const auto start = options.frames ? control::prepare : control::prepare_or_wait;
    studio::Studio studio(options,
                          fault.empty() ? start(options, plugin::ScreenStorage::display)
                                        : handover->resume(options, plugin::ScreenStorage::display),
                          {.frames = options.frames, .faults = std::move(faults), .halted_by = fault}, studio_options);
    catch_requests_to_leave();
    while (studio.update() && !asked_to_leave()) continue;
    studio.finish();
    const control::Session& session = studio.workspace().session();
    if (!options.save_preset.empty() && session.plan() != nullptr)
        control::save_preset(options.save_preset, *session.plan(), session.controls().input);
}

}  // namespace

int run_window(const CommandLine& command) {
    if (!gl::has_display()) {
        render_instead(command);
        return 0;
    }
    check_screenshot(command.studio.screenshot);
    return run_interactively(command.options, [&](engine::FaultPolicy faults, control::Handover* handover) {
        show_window(command, std::move(faults), handover);
    });
}

}  // namespace easel::app
