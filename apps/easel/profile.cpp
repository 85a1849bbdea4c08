#include "profile.h"

#include <algorithm>

namespace easel::app {
namespace {

constexpr std::int64_t most_frames = 1'000'000;

/// As many frames as fit in a time, within bounds.
struct Stretch {
    double time_ms;
    std::int64_t least;
    std::int64_t most;
};

class Profiler {
public:
    Profiler(engine::Engine& engine, engine::FrameInput input) : engine_(engine), input_(std::move(input)) {}

    /// Calls `note` after each frame, with how long it took on the wall. Returns how many there were.
    int run(Stretch stretch, const std::function<void(double wall_ms)>& note = nullptr) {
        const Stopwatch total;
        int frames = 0;
        for (; frames < stretch.least || (frames < stretch.most && total.elapsed_ms() < stretch.time_ms); ++frames) {
            const Stopwatch clock;
            engine_.run(input_);
            engine_.wait();
            if (note) note(clock.elapsed_ms());
            input_.release_triggers(engine_.plugin()->plan);
            input_.time += input_.dt;
            ++input_.frame;
        }
        return frames;
    }

    void time_frames(Stretch stretch, Profile& profile) {
        std::vector<double> device_us;
        std::vector<double> wall_us;
        engine_.set_timing(engine::Engine::Timing::frames);
        run(stretch, [&](double wall_ms) {
            device_us.push_back(1000 * engine_.kernel_ms());
            wall_us.push_back(1000 * wall_ms);
        });
        profile.device_us = summarize(std::move(device_us));
        profile.wall_us = summarize(std::move(wall_us));
    }

    std::vector<Figure> time_passes(Stretch stretch) {
        std::vector<std::vector<double>> times_us(engine_.plugin()->plan.passes.size());
        engine_.set_timing(engine::Engine::Timing::passes);
        run(stretch, [&](double) {
            for (std::size_t i = 0; i < times_us.size(); ++i)
                times_us[i].push_back(1000 * engine_.pass_ms(static_cast<int>(i)));
        });
        std::vector<Figure> figures(times_us.size());
        std::ranges::transform(times_us, figures.begin(), summarize);
        return figures;
    }

private:
    engine::Engine& engine_;
    engine::FrameInput input_;
};

}  // namespace

Profile profile(const Flags& options, FaultPolicy faults) {
    if (options.frames > most_frames)
        fail<UsageError>("--frames is {}; bench times {} at most", *options.frames, most_frames);
    const SharedPlugin opened = prepare(options, plugin::ScreenStorage::display);
    const source::PluginSource::Lease lease = watched_lease(*opened, faults);
    engine::Engine& engine = *lease;
    const plugin::Plan& plan = engine.plugin()->plan;
    const engine::FrameInput input = opened->input();
    const FaultWatch fault_watch(engine, std::move(faults));
    report(*opened);
    tune_if_asked(options, engine, input);
    engine.specialize(input);
    if (const std::string failure = engine.specializing_failure(); !failure.empty())
        fmt::print(stderr, "warning: {}\n", failure);
    if (plan.reads(plugin::slot::sample))
        fmt::print(stderr, "note: it reads `sample`, so later frames may do less; --arg sample=0 times the first\n");
    Profile profile{options.plugin, opened->device().name(), engine.layout(0)};
    Profiler profiler(engine, input);
    profile.warm_up_frames = profiler.run({100, 2, 1000});
    const Stretch timed{500, options.frames.value_or(5), options.frames.value_or(1000)};
    profiler.time_frames(timed, profile);
    // Stamps between the passes slow the frame, so they get frames of their own.
    const std::vector<Figure> steady_us = profiler.time_passes(timed);
    engine.reset();
    const std::vector<Figure> first_us = profiler.time_passes({0, 1, 1});
    engine.check_guards();

    for (int i = 0; i < std::ssize(plan.passes); ++i) {
        const plugin::Pass& pass = plan.passes[i];
        profile.passes.push_back({pass.name, pass.once, pass.once ? first_us[i] : steady_us[i]});
        for (int s = 0; s < std::ssize(pass.steps) && !pass.is_call(); ++s)
            profile.passes[i].launches.push_back(
                {pass.steps[s].function.name, engine.schedule().launch(i, s), engine.schedule().usage(i, s)});
    }
    save_preset_if_asked(options, plan, input);
    return profile;
}

}  // namespace easel::app
