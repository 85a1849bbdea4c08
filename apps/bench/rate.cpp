// What watching costs a plugin that runs free, and how soon it answers.

#include <easel/viewer.h>

#include <algorithm>
#include <thread>

#include "browser.h"
#include "control/session.h"
#include "core/files.h"
#include "core/stopwatch.h"
#include "groups.h"
#include "studio/studio.h"
#include "subject.h"
#include "web/service.h"

namespace easel::bench {
namespace {

constexpr double run_ms = 400;
constexpr std::int64_t checked_frames = 300;

/// A plugin at the rate "max", in a window or a browser, whose front end runs on this thread.
class WatchedPlugin {
public:
    WatchedPlugin(SharedPlugin opened, ViewerKind kind) : plugin_(std::move(opened)) {
        session_.add(plugin_);
        session_.refresh();
        if (kind == ViewerKind::window) {
            front_end_ = std::make_unique<studio::Studio>(session_, control::Commands{}, studio::StudioOptions{});
            return;
        }
        listener_.emplace(web::ServeOptions{.port = 0});
        front_end_ = std::make_unique<web::Service>(session_, control::Commands{}, *listener_, web::ServeOptions{});
        browser_.emplace(listener_->url());
    }

    void update_until(const std::function<bool()>& is_done) {
        for (const Stopwatch waited; !is_done();) {
            front_end_->update();
            if (const std::string error = session_.status().load_error + session_.status().frame_error; !error.empty())
                fail("{}", error);
            if (waited.elapsed_ms() > 20000) fail("the viewer waited for 20 s");
        }
    }

    void update_for(double time_ms) {
        const Stopwatch clock;
        update_until([&] { return clock.elapsed_ms() >= time_ms; });
    }

    void update_until_paused() {
        session_.refresh();
        update_until([&] { return !session_.is_playing() && !session_.status().busy; });
    }

    [[nodiscard]] std::int64_t pictures() const { return browser_ ? browser_->pictures() : session_.pictures_taken(); }
    [[nodiscard]] control::Session& session() { return session_; }
    [[nodiscard]] const std::optional<Browser>& browser() const { return browser_; }

private:
    SharedPlugin plugin_;
    control::Session session_{"", std::make_shared<control::Log>(), 60};
    std::optional<web::Listener> listener_;
    std::unique_ptr<control::FrontEnd> front_end_;
    std::optional<Browser> browser_;
};

plugin::ScreenStorage storage_for(ViewerKind kind) {
    return kind == ViewerKind::window ? plugin::ScreenStorage::display : plugin::ScreenStorage::exact;
}

SharedPlugin open_at_max(const Flags& options, plugin::ScreenStorage storage) {
    SharedPlugin opened = prepare(options, storage);
    opened->edit([](source::Controls& controls) { controls.rate = {INFINITY}; });
    return opened;
}

/// For each frame, while `pass_time` is called again and again.
Figure time_frames_us(const source::PluginSource& plugin, const std::function<void()>& pass_time) {
    std::vector<double> times_us(5);
    for (double& time_us : times_us) {
        const std::int64_t before = plugin.frames_run();
        const Stopwatch clock;
        pass_time();
        time_us = 1000 * clock.elapsed_ms() / static_cast<double>(plugin.frames_run() - before);
    }
    return summarize(times_us);
}

Figure time_unwatched_us(source::PluginSource& plugin) {
    const auto sleep = [] { std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(run_ms)); };
    plugin.set_window(size_1080p);
    plugin.start(nullptr, 60);
    sleep();
    const Figure figure = time_frames_us(plugin, sleep);
    plugin.stop();
    return figure;
}

/// Every buffer must have the bits that `stepped` has after as many whole frames.
Check check_against(Subject& stepped, source::PluginSource& plugin) {
    if (plugin.frames_run() != checked_frames) return {false, fmt::format("it ran {} frames", plugin.frames_run())};
    const source::PluginSource::Lease engine = plugin.lease_to_read();
    const std::vector<std::string> names = engine->plugin()->plan.resource_names();
    for (int index = 0; index < std::ssize(names); ++index) {
        if (!std::ranges::equal(engine->read_back(index).bytes(), stepped.read(names[index]).bytes()))
            return {false, fmt::format("\"{}\" differs from that of a render", names[index])};
    }
    return {true, fmt::format("{} buffers have a render's bits after {} frames", names.size(), checked_frames)};
}

Result measure_plugin(const Flags& options, ViewerKind kind) {
    const SharedPlugin opened = open_at_max(options, storage_for(kind));
    const Figure alone_us = time_unwatched_us(*opened);
    Figure watched_us;
    double pictures_a_second = 0;
    {
        WatchedPlugin watched(opened, kind);
        watched.update_for(run_ms);
        const std::int64_t before = watched.pictures();
        const Stopwatch clock;
        watched_us = time_frames_us(*opened, [&] { watched.update_for(run_ms); });
        pictures_a_second = 1000 * static_cast<double>(watched.pictures() - before) / clock.elapsed_ms();

        watched.session().set_playing(false);
        watched.update_until_paused();
        watched.session().reset();
        watched.session().run_to(checked_frames);
        watched.update_until_paused();
    }
    Subject stepped(options, storage_for(kind));
    for (std::int64_t frame = 0; frame < checked_frames; ++frame) stepped.queue();
    Check check = check_against(stepped, *opened);
    if (pictures_a_second < 57) check = {false, fmt::format("{:.1f} pictures a second is not 60", pictures_a_second)};
    const double drawn_us = stepped.measure_us().median;
    return {{watched_us, check},
            Measured{alone_us},
            fmt::format("keeps {:.1f}% of its rate; in the worst run {:.1f}%; {:.1f} pictures a second; {:.0f}% of the "
                        "unwatched rate with every frame drawn",
                        100 * alone_us.median / watched_us.median, 100 * alone_us.median / watched_us.high,
                        pictures_a_second, 100 * drawn_us / watched_us.median)};
}

/// From setting a level until the window has swapped a picture with it, or the browser has one.
Measured time_control_ms(WatchedPlugin& watched) {
    constexpr std::uint64_t pointer = 1U << 30U;
    control::Session& session = watched.session();
    session.watch_value(pointer, control::Tiles::Point{0, 0});
    const TemporaryFolder folder;
    Tally tally(watched.browser() ? 8 : 0);
    std::vector<double> times_ms;
    for (int level = 20; level < 250; level += 20) {
        // Each change meets the pictures' timetable at another point.
        watched.update_for(100 + level / 7.0);
        const std::string before = watched.browser() ? watched.browser()->picture() : "";
        const auto shown = [&] {
            const auto value = session.value_under(pointer);
            return value ? value->numbers.at(0) : "";
        };
        const Stopwatch clock;
        session.set_param(session.description().params.at(0), {1.0 * level});
        if (const std::optional<Browser>& browser = watched.browser()) {
            watched.update_until([&] { return browser->picture() != before; });
            times_ms.push_back(clock.elapsed_ms() - browser->unchanged_ms());
            write_file(folder / "seen.jpg", browser->picture());
            tally.add(read_array(folder / "seen.jpg").array.at(0, 0), level, 0);
        } else {
            watched.update_until([&] { return shown() == std::to_string(level); });
            times_ms.push_back(clock.elapsed_ms());
            tally.add(std::stod(shown()), level, 0);
        }
    }
    return {summarize(times_ms), tally.verdict()};
}

Measured time_pause_ms(WatchedPlugin& watched, const source::PluginSource& plugin) {
    Tally tally(0);
    std::vector<double> times_ms;
    for (int pause = 0; pause < 9; ++pause) {
        watched.session().set_playing(true);
        watched.update_for(100 + 2 * pause);
        const Stopwatch clock;
        watched.session().set_playing(false);
        watched.update_until_paused();
        times_ms.push_back(clock.elapsed_ms());
        const auto frames = static_cast<double>(plugin.frames_run());
        watched.update_for(20);
        tally.add(static_cast<double>(plugin.frames_run()), frames, pause);
    }
    return {summarize(times_ms), tally.verdict()};
}

void measure_rate(Group& group, ViewerKind kind) {
    for (const char* name : {"heat", "fluid", "nbody", "pathtracer"})
        group.row(name, [&] { return measure_plugin(group.options_for(name, size_1080p), kind); });

    // Only then can the value under a pointer be read. The plugin returns bytes, so it costs nothing.
    const SharedPlugin opened =
        open_at_max(group.options_for(suite_file("level.cu"), size_1080p), plugin::ScreenStorage::exact);
    WatchedPlugin watched(opened, kind);
    watched.update_until([&] { return watched.pictures() > 10; });
    group.row("control", [&] { return Result{time_control_ms(watched)}; });
    group.row("pause", [&] { return Result{time_pause_ms(watched, *opened)}; });
}

}  // namespace

void measure_rate_window(Group& group) {
    group.require_gpu();
    require_display();
    measure_rate(group, ViewerKind::window);
}

void measure_rate_browser(Group& group) {
    group.require_gpu();
    measure_rate(group, ViewerKind::browser);
}

}  // namespace easel::bench
