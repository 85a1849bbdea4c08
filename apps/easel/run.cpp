#include "commands.h"
#include "core/files.h"
#include "core/text.h"

namespace easel::app {
namespace {

/// With no display there is still something to look at.
void render_instead(const CommandLine& command) {
    if (command.studio.present != present::Path::automatic || !command.studio.screenshot.empty()) {
        fail("--present and --screenshot need a window, and there is no display; `easel render` needs none");
    }
    const std::string stem = fs::path(command.options.plugin).stem();
    fs::path output = stem + ".png";
    for (int number = 2; fs::exists(output); ++number) output = fmt::format("{}-{}.png", stem, number);
    record::render(command.options, {.output = output});
    fmt::print("There is no display, so the picture was saved as {}\n", fs::absolute(output).string());
}

void check_screenshot(const fs::path& file) {
    if (file.empty()) return;
    if (lowercase(file.extension().string()) != ".png")
        fail<UsageError>("--screenshot: \"{}\" must end in .png", file.string());
    if (file.has_parent_path() && !fs::is_directory(file.parent_path()))
        fail("cannot write {}: its folder does not exist", file.string());
}

}  // namespace

void run_window(const CommandLine& command) {
    if (!gl::has_display()) return render_instead(command);
    check_screenshot(command.studio.screenshot);
    studio::Studio studio(control::prepare(command.options, plugin::Audience::eyes), command.options.frames,
                          command.studio);
    while (studio.update()) continue;
    studio.finish();
}

}  // namespace easel::app
