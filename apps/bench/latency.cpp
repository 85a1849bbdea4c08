// How long the user waits: for an edit to show, for the first frame, and for the window beside a slow kernel.

#include <sys/wait.h>

#include <algorithm>
#include <random>

#include "child.h"
#include "core/files.h"
#include "core/process.h"
#include "core/text.h"
#include "easel/io.h"
#include "floors.h"
#include "gl/framebuffer.h"
#include "gl/headless.h"
#include "groups.h"
#include "pictures.h"
#include "studio/studio.h"
#include "subject.h"

namespace easel::bench {
namespace {

constexpr Extent picture_size{1280, 720};

/// Compares a column near a window's right edge with a picture that fills its height, `level` being by its rows.
Check check_screenshot(const fs::path& file, int picture_height, const std::function<double(double y)>& level) {
    const HostArray window = read_array(file).array;
    const auto [width, height, depth] = window.extent();
    const double scale = 1.0 * picture_height / height;
    Tally tally(scale == 1 ? 1 : 4);
    for (int y = 0; y < height; ++y) tally.add(window.at(width - 2, y), level((y + 0.5) * scale - 0.5), width - 2, y);
    return tally.verdict();
}

/// The wave with its blue fixed at a level. The fraction changes no pixel, but no compiler's cache has seen it.
std::string edited_wave(const std::string& wave, int blue) {
    constexpr std::string_view original = "grey * tint.z";
    if (!contains(wave, original)) fail("the gallery's wave has no \"{}\" to edit", original);
    return replace_all(wave, original, fmt::format("{}.0{:06}f / 255", blue, std::random_device()() % 1'000'000));
}

double bare_start_ms(const Flags& options, bool with_cuda) {
    const Stopwatch clock;
    Child child([&](const Child::Send& send) {
        if (with_cuda) make_cuda_context(options.device);
        const gl::Window window("Kernel Easel", picture_size);
        send("ready");
    });
    if (!child.receive(INFINITY)) fail("the process that makes the contexts {}", child.ending().value_or("is lost"));
    return clock.elapsed_ms();
}

/// `easel`, showing one frame of the wave.
Command show_one_frame(const Flags& options, const std::string& flag, const fs::path& file) {
    return {{fs::read_symlink("/proc/self/exe").replace_filename("easel"), "run", "wave", "--frames", "1", "--size",
             to_string(picture_size), "--backend",
             std::string(backend::kind_names[static_cast<std::size_t>(options.backend)]), "--device",
             std::to_string(options.device), flag, file},
            {},
            file.parent_path()};
}

/// The preset is written once the last frame has been shown, and before anything is torn down, so it stops the clock.
double easel_start_ms(const Flags& options) {
    const TemporaryFolder folder;
    const fs::path preset = folder / "shown.toml";
    const Stopwatch clock;
    Process process(show_one_frame(options, "--save-preset", preset));
    while (!process.has_ended() && !fs::exists(preset)) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    const double elapsed_ms = clock.elapsed_ms();
    if (!fs::exists(preset)) fail("{}", trim(process.wait().output));
    return elapsed_ms;
}

}  // namespace

void measure_reload(Group& group) {
    const TemporaryFolder folder;
    const std::string file = folder / "wave.cu";
    const std::string wave = read_file(group.options_for("wave").plugin);
    write_file(file, edited_wave(wave, 0));
    SharedPlugin opened = prepare(group.options_for(file), plugin::ScreenStorage::display);
    group.runs_on(opened->device().name());
    const gl::HeadlessContext context(opened->device().cuda_ordinal());
    const gl::Framebuffer target(picture_size);
    present::Presenter presenter(present::Path::automatic, opened->device().cuda_ordinal());
    control::Session session("", std::make_shared<control::Log>(), 60);
    session.add(opened);
    session.refresh();
    session.set_window(picture_size);

    const auto wait_for_blue = [&](int blue) {
        for (bool shown = false; !shown;) {
            session.refresh();
            if (const std::string error = session.status().load_error + session.status().frame_error; !error.empty())
                fail("{}", error);
            if (!session.take_picture({[&](const Picture& picture) { presenter.accept(picture); }}, 100)) continue;
            draw_and_flush(presenter);
            shown = gl::read_framebuffer({1, 1}).at(0, 0, 0, 2) == blue;
        }
    };
    group.row("wave", [&] {
        constexpr int edits = 6;
        wait_for_blue(0);
        std::vector<double> times_ms;
        for (int edit = 1; edit <= edits; ++edit) {
            write_file(file, edited_wave(wave, 40 * edit));
            const Stopwatch clock;
            wait_for_blue(40 * edit);
            if (edit > 1) times_ms.push_back(clock.elapsed_ms());
        }
        const HostArray pixels = gl::read_framebuffer(picture_size);
        Tally tally(0);
        visit_sample(picture_size, 20000, [&](int x, int y) { tally.add(pixels.at(x, y, 0, 2), 40 * edits, x, y); });
        return Result{{summarize(times_ms), tally.verdict()}};
    });
}

void measure_start(Group& group) {
    require_display();
    const Flags options = group.options_for("wave");
    group.row("first_frame", [&] {
        // This run warms the caches, and shows the pixels.
        const TemporaryFolder folder;
        const easel::Outcome first = run(show_one_frame(options, "--screenshot", folder / "window.png"));
        constexpr std::string_view lead = "running on ";
        const std::size_t said = first.output.rfind(lead);
        if (first.exit_code != 0 || said == std::string::npos) fail("{}", trim(first.output));
        const std::string rest = first.output.substr(said + lead.size());
        const std::string device = rest.substr(0, rest.find(", presenting"));
        group.runs_on(device);
        const Check check = check_screenshot(folder / "window.png", picture_size.height,
                                             [](double y) { return wave_level(y, picture_size.width, 0); });
        std::vector<double> ours_ms;
        std::vector<double> bare_ms;
        for (int pair = 0; pair < 3; ++pair) {
            bare_ms.push_back(bare_start_ms(options, !device.starts_with("CPU")));
            ours_ms.push_back(easel_start_ms(options));
        }
        return Result{{summarize(ours_ms), check}, Measured{summarize(bare_ms)}};
    });
}

void measure_window(Group& group) {
    require_display();
    constexpr int frames = 3;
    constexpr int side = 512;
    const TemporaryFolder folder;
    const Flags options = group.options_for(suite_file("slow.cu"), Extent{side, side});
    SharedPlugin opened = prepare(options, plugin::ScreenStorage::display);
    group.runs_on(opened->device().name());
    std::vector<double> times_ms;
    {
        opened->edit([](source::Controls& controls) { controls.last_frame = frames - 1; });
        control::Session session("", std::make_shared<control::Log>(), 60);
        session.add(opened);
        session.refresh();
        const auto has_frames_left = [](const control::Session& shown, auto&&...) {
            if (!shown.status().frame_error.empty()) throw Error(shown.status().frame_error);
            return !shown.is_loaded() || shown.status().busy;
        };
        studio::Studio studio(session, {.go_on = has_frames_left},
                              {.vsync = false, .screenshot = folder / "window.png"});
        // The first frame is quick. Showing it builds the shaders and textures.
        while (studio.update() && session.controls().input.frame == 0) continue;
        for (Stopwatch clock; studio.update();) times_ms.push_back(clock.lap_ms());
        studio.finish();
    }
    if (times_ms.empty()) fail("the window closed before the slow kernel ran");
    const Check check =
        check_screenshot(folder / "window.png", side, [](double y) { return 255 * y / side / frames * (frames - 1); });
    group.row("update", [&] { return Result{{summarize(times_ms), check}}; });
    group.row("worst_update", [&] { return Result{{exactly(std::ranges::max(times_ms)), check}}; });
}

}  // namespace easel::bench
