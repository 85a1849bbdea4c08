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

constexpr int rounds = 7;
constexpr double run_ms = 300;
/// Longer than a plugin goes on making pictures that nobody asks for.
constexpr double settling_ms = 150;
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
        browser_.emplace(listener_->url(web::Role::steers));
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

/// For each frame, while `pass_time` runs.
double time_frames_us(const source::PluginSource& plugin, const std::function<void()>& pass_time) {
    const std::int64_t before = plugin.frames_run();
    const Stopwatch clock;
    pass_time();
    return 1000 * clock.elapsed_ms() / static_cast<double>(plugin.frames_run() - before);
}

void sleep_ms(double time_ms) { std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(time_ms)); }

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
    std::vector<double> alone_us(rounds);
    std::vector<double> watched_us(rounds);
    std::vector<double> shares_kept(rounds);
    std::int64_t pictures = 0;
    double watching_ms = 0;
    {
        WatchedPlugin watched(opened, kind);
        watched.update_until([&] { return watched.pictures() > 20; });
        // The host's speed drifts, and limits a light plugin. So the two take turns.
        for (int round = 0; round < rounds; ++round) {
            sleep_ms(settling_ms);
            alone_us[round] = time_frames_us(*opened, [] { sleep_ms(run_ms); });
            watched.update_for(settling_ms);
            const std::int64_t before = watched.pictures();
            const Stopwatch clock;
            watched_us[round] = time_frames_us(*opened, [&] { watched.update_for(run_ms); });
            pictures += watched.pictures() - before;
            watching_ms += clock.elapsed_ms();
            shares_kept[round] = alone_us[round] / watched_us[round];
        }

        watched.session().set_playing(false);
        watched.update_until_paused();
        watched.session().reset();
        watched.session().run_to(checked_frames);
        watched.update_until_paused();
    }
    Subject stepped(options, storage_for(kind));
    for (std::int64_t frame = 0; frame < checked_frames; ++frame) stepped.queue();
    Check check = check_against(stepped, *opened);
    const double pictures_a_second = 1000 * static_cast<double>(pictures) / watching_ms;
    if (pictures_a_second < 57) check = {false, fmt::format("{:.1f} pictures a second is not 60", pictures_a_second)};
    const Figure watched = summarize(watched_us);
    const Figure alone = summarize(alone_us);
    return {
        {watched, check},
        Measured{alone},
        fmt::format("keeps {:.1f}% of its rate; in the worst round {:.1f}%; {:.1f} pictures a second; {:.0f}% of the "
                    "unwatched rate with every frame drawn",
                    100 * alone.median / watched.median, 100 * std::ranges::min(shares_kept), pictures_a_second,
                    100 * stepped.measure_us().median / watched.median)};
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
