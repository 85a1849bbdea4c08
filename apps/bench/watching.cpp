// What a Viewer costs a program that shows its field after every step.
#include <algorithm>
#include <cmath>

#include "api/viewer_setup.h"
#include "browser.h"
#include "core/files.h"
#include "easel/device_buffer.h"
#include "easel/io.h"
#include "groups.h"
#include "gui/gui.h"
#include "launches.h"
#include "studio/studio.h"

namespace easel::bench {
namespace {

using namespace std::chrono_literals;

/// A program's loop. As most do, it queues its steps and never waits for one.
class Simulation {
public:
    Simulation() {
        constexpr double wanted_us = 400;
        for (int attempt = 0; attempt < 4; ++attempt)
            rounds_ = std::max(1, static_cast<int>(rounds_ * wanted_us / run_us(200, nullptr)));
    }

    /// For each step; with a viewer, that is a whole turn of the loop.
    double run_us(int steps, Viewer* viewer) {
        const Stopwatch clock;
        for (int turn = 0; turn < steps && (viewer == nullptr || viewer->is_open()); ++turn) {
            if (viewer != nullptr) viewer->slider("rate", rate_, 0, 1);
            step(++steps_, viewer);
        }
        stream_.wait();
        return 1000 * clock.elapsed_ms() / steps;
    }

    /// Shows a ramp, and at once overwrites it.
    void end_with_ramp(Viewer& viewer) {
        step(-1, &viewer);
        step(0, nullptr);
        stream_.wait();
    }

    void occupy_device(Viewer& viewer, double time_ms) {
        step(++steps_, &viewer);
        launch_full_occupation(time_ms, stream_);
    }

    [[nodiscard]] bool is_idle() const { return cudaStreamQuery(stream_) != cudaErrorNotReady; }

private:
    void step(int number, Viewer* viewer) {
        launch_field_step(field_.data(), size_1080p, rounds_, number, stream_);
        if (viewer != nullptr) viewer->show("field", view(field_, size_1080p), stream_);
    }

    Stream stream_;
    DeviceBuffer<float> field_{size_1080p.count()};
    int rounds_ = 1000;
    int steps_ = 0;
    float rate_ = 0.5f;
};

constexpr int timed_runs = 5;
constexpr int steps_a_run = 2500;

struct Watched {
    Figure step_us;
    Figure picture_ms;
};

Figure time_alone(Simulation& simulation) {
    std::vector<double> times_us(timed_runs);
    for (double& time_us : times_us) time_us = simulation.run_us(steps_a_run, nullptr);
    return summarize(times_us);
}

Watched time_watched(Simulation& simulation, Viewer& viewer, const std::function<std::int64_t()>& pictures) {
    simulation.run_us(steps_a_run, &viewer);
    std::vector<double> steps_us;
    std::vector<double> pictures_ms;
    for (int run = 0; run < timed_runs; ++run) {
        const std::int64_t before = pictures();
        steps_us.push_back(simulation.run_us(steps_a_run, &viewer));
        const auto seen = static_cast<double>(std::max<std::int64_t>(1, pictures() - before));
        pictures_ms.push_back(steps_us.back() * steps_a_run / 1000 / seen);
    }
    return {summarize(steps_us), summarize(pictures_ms)};
}

/// The ramp fills the rows from `top` to `bottom`, in the middle column.
Check check_ramp(const HostArray& pixels, int top, int bottom, double tolerance) {
    const int x = pixels.extent().width / 2;
    Tally tally(tolerance);
    for (int y = top + 1; y < bottom - 1; ++y) tally.add(pixels.at(x, y), 255.0 * (y - top) / (bottom - 1 - top), x, y);
    return tally.verdict();
}

void report_watching(Group& group, const Figure& alone_us, const Watched& watched, const Check& check) {
    group.row("step", [&] {
        return Result{
            {watched.step_us, check},
            Measured{alone_us},
            fmt::format("keeps {:.1f}% of its rate; in the worst run {:.1f}%",
                        100 * alone_us.median / watched.step_us.median, 100 * alone_us.median / watched.step_us.high)};
    });
    group.row("picture", [&] {
        return Result{.ours = {watched.picture_ms, check},
                      .note = fmt::format("{:.1f} pictures a second", 1000 / watched.picture_ms.median)};
    });
}

}  // namespace

void measure_watch_window(Group& group) {
    group.require_gpu();
    require_display();
    Simulation simulation;
    const Figure alone_us = time_alone(simulation);

    const TemporaryFolder folder;
    std::atomic<std::int64_t> pictures = 0;
    std::atomic<double> longest_gap_ms = 0;
    std::atomic<int> color_bar_width = 0;
    Stopwatch since_update;
    const auto note_update = [&](const control::Session& session, auto&&...) {
        pictures = session.pictures_taken();
        color_bar_width = static_cast<int>(session.margins().right * gui::line_pixels);
        longest_gap_ms = std::max(longest_gap_ms.load(), since_update.lap_ms());
        return true;
    };
    Viewer viewer(detail::ViewerSetup{
        .title = "Watching",
        .kind = ViewerKind::window,
        .commands = {.go_on = note_update},
        .window = {.screenshot = folder / "window.png", .preferences = control::Preferences{.window = size_1080p}}});
    const Watched watched = time_watched(simulation, viewer, [&] { return pictures.load(); });

    for (int step = 0; step < 4; ++step) simulation.occupy_device(viewer, 500);
    // A line for the log wakes the window, as the pointer would.
    for (longest_gap_ms = 0; !simulation.is_idle(); std::this_thread::sleep_for(5ms)) viewer.log("");
    const double worst_ms = longest_gap_ms;

    simulation.end_with_ramp(viewer);
    std::this_thread::sleep_for(300ms);
    viewer.close();
    const HostArray window = read_array(folder / "window.png").array;
    const auto [width, height, depth] = window.extent();
    const gl::Rectangle shown =
        gl::fit(size_1080p, {studio::panel_width, 0, width - studio::panel_width - color_bar_width, height});
    const Check check = check_ramp(window, height - shown.y - shown.height, height - shown.y, 2);
    report_watching(group, alone_us, watched, check);
    group.row("worst_update", [&] { return Result{{exactly(worst_ms), check}}; });
}

void measure_watch_browser(Group& group) {
    group.require_gpu();
    Simulation simulation;
    const Figure alone_us = time_alone(simulation);

    const web::Listener listener({.port = 0});
    Viewer viewer(detail::ViewerSetup{.title = "Watching", .kind = ViewerKind::browser, .listener = &listener});
    const Browser browser(viewer.address());
    const Watched watched = time_watched(simulation, viewer, [&] { return browser.pictures(); });

    simulation.end_with_ramp(viewer);
    std::this_thread::sleep_for(300ms);
    for (const Stopwatch waited; !browser.picture().starts_with("\x89PNG"); std::this_thread::sleep_for(10ms)) {
        if (waited.elapsed_ms() > 10000) fail("no exact picture followed the last step");
    }
    const TemporaryFolder folder;
    write_file(folder / "last.png", browser.picture());
    report_watching(group, alone_us, watched,
                    check_ramp(read_array(folder / "last.png").array, 0, size_1080p.height, 1));
}

}  // namespace easel::bench
