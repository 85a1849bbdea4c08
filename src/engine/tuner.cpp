#include "engine/tuner.h"

#include <algorithm>
#include <cmath>

#include "core/hash.h"
#include "engine/trial.h"

namespace easel::engine {
namespace {

using plugin::Dim3;

constexpr double budget_ms = 3000;
/// A smaller gain may be noise.
constexpr double least_gain = 1.03;

/// The likeliest first, in case the time runs out.
std::vector<Dim3> blocks_for(bool is_flat) {
    std::vector<Dim3> blocks;
    for (const unsigned threads : {256U, 128U, 512U, 64U, 1024U}) {
        for (const unsigned width : {32U, 16U, 64U, 8U, 128U, 256U}) {
            if (!is_flat && width <= threads) blocks.push_back({width, threads / width, 1});
        }
        if (is_flat) blocks.push_back({threads, 1, 1});
    }
    return blocks;
}

/// Tries blocks on a second engine, which has a fresh copy of the plugin with variables and buffers of its own.
class Tuner {
public:
    Tuner(Engine& original, FrameInput input)
        : original_(original), plan_(original.plugin()->plan), trial_(original.device()), input_(std::move(input)) {
        const std::span<const double> window = original.storage().slots().subspan(plugin::slot::window, 2);
        input_.window = {static_cast<int>(window[0]), static_cast<int>(window[1])};
        for (const auto& [name, array] : original.bindings()) trial_.bind(name, array);
        trial_.adopt(original.plugin(), input_);
        trial_.specialize(input_);
        for (int p = 0; p < std::ssize(plan_.passes); ++p) {
            for (int s = 0; s < std::ssize(plan_.passes[p].steps); ++s)
                trial_.schedule().set_block(p, s, std::nullopt, trial_.storage());
            for (const int resource : trial_.schedule().state().passes[p].writes) {
                // A buffer that is about to change its size starts afresh, as the copy has.
                const bool carries_over = original.layout(resource) == trial_.layout(resource);
                if (!start_.contains(resource))
                    start_.emplace(resource, (carries_over ? original : trial_).read_back(resource));
            }
        }
    }

    std::vector<Tuning> run() {
        // The first frame also settles the view, which restarts `sample`.
        std::ignore = frame_from_start();
        expected_ = frame_from_start();
        const bool is_repeatable = frame_from_start() == expected_;
        std::vector<Tuning> all;
        for (int p = 0; p < std::ssize(plan_.passes); ++p) {
            for (int s = 0; s < std::ssize(plan_.passes[p].steps); ++s) {
                const plugin::Step& step = plan_.passes[p].steps[s];
                const Dim3 block = trial_.schedule().launch(p, s).block;
                Tuning& tuning = all.emplace_back(
                    Tuning{step.function.name, std::string(why_block_is_fixed(plan_.passes[p], step)), block, block});
                if (tuning.skipped.empty() && !trial_.schedule().program().heeds_block(step))
                    tuning.skipped = "this device runs pixel functions without blocks";
                if (tuning.skipped.empty() && !is_repeatable)
                    tuning.skipped = "the plugin's output differs from run to run, so no block can be checked";
                if (tuning.skipped.empty()) tune_step(p, s, tuning);
            }
        }
        return all;
    }

private:
    /// Runs what `queue` queues. It is the original that is watched for faults, so that one counts as busy.
    template <class Queue>
    void run_watched(Queue queue) {
        original_.set_busy(true);
        queue();
        trial_.device().wait();
        original_.set_busy(false);
    }

    /// Runs the frame that the original would run next, and returns a digest of all that it wrote.
    std::string frame_from_start() {
        for (const auto& [resource, contents] : start_) {
            trial_.storage()[resource].restore_initial();
            trial_.storage()[resource].write(contents);
        }
        for (int p = 0; p < std::ssize(plan_.passes); ++p) trial_.schedule().set_due(p, original_.schedule().is_due(p));
        trial_.history() = original_.history();
        run_watched([&] { trial_.run(input_); });

        std::string digest;
        for (const std::shared_ptr<Store>& store : trial_.storage().stores()) {
            digest += store->check_guards(scratch_);
            const HostArray contents = store->read_back();
            digest += hash_hex({reinterpret_cast<const char*>(contents.bytes().data()), contents.bytes().size()});
        }
        return digest;
    }

    /// The mean of `count` runs of the pass, queued together so that launching overlaps them.
    double run_ms(int p, int count) {
        run_watched([&] {
            trial_.device().stamp(0);
            for (int i = 0; i < count; ++i) trial_.schedule().run_pass(p, trial_.storage());
            trial_.device().stamp(1);
        });
        return trial_.device().elapsed_ms(0, 1) / count;
    }

    double best_ms(int p) {
        double best = run_ms(p, 1);
        const int count = static_cast<int>(std::clamp(0.5 / std::max(best, 1e-3), 1.0, 32.0));
        const Stopwatch clock;
        for (int round = 0; round < 5 && clock.elapsed_ms() < 30; ++round) best = std::min(best, run_ms(p, count));
        return best;
    }

    void tune_step(int p, int s, Tuning& tuning) {
        const plugin::Pass& pass = plan_.passes[p];
        const plugin::Step& step = pass.steps[s];
        const auto unless_default = [&](const Dim3& block) {
            return block == tuning.default_block ? std::nullopt : std::optional(block);
        };
        const auto use = [&](const Dim3& block) {
            trial_.schedule().set_block(p, s, unless_default(block), trial_.storage());
            return trial_.schedule().launch(p, s).block == block;
        };

        const Stopwatch clock;
        const bool is_flat = (step.function.is_kernel && step.index == plugin::Index::one_d) ||
                             trial_.layout(pass.target).extent.height == 1;
        std::ignore = frame_from_start();
        tuning.tuned_ms = best_ms(p);
        for (const Dim3& block : blocks_for(is_flat)) {
            if (tuning.tried > 0 && clock.elapsed_ms() > budget_ms) break;
            if (block == tuning.default_block || !use(block)) continue;
            ++tuning.tried;
            if (frame_from_start() != expected_) {
                ++tuning.rejected;
            } else if (const double elapsed_ms = best_ms(p); elapsed_ms < tuning.tuned_ms) {
                tuning.tuned_ms = elapsed_ms;
                tuning.block = block;
            }
        }
        if (tuning.tried == 0) tuning.skipped = "no other block divides its target";

        // The least of many timings flatters the winner, so it meets the default again.
        use(tuning.block);
        tuning.tuned_ms = best_ms(p);
        use(tuning.default_block);
        tuning.default_ms = best_ms(p);
        if (tuning.tuned_ms * least_gain > tuning.default_ms || tuning.block == tuning.default_block) {
            tuning.block = tuning.default_block;
            tuning.tuned_ms = tuning.default_ms;
        }
        use(tuning.block);
        original_.schedule().set_block(p, s, unless_default(tuning.block), original_.storage());
        TunedBlock::remember(original_.device(), plan_, pass, step, unless_default(tuning.block));
    }

    Engine& original_;
    const plugin::Plan& plan_;
    Engine trial_;
    FrameInput input_;
    std::map<int, HostArray> start_;  ///< By resource, for those that are written.
    std::string expected_;
    std::vector<std::byte> scratch_;
};

/// Times one frame again and again on a copy of the plugin, with the general build and a specialized one in turn.
std::string specializing_gain(Engine& original, const FrameInput& input) {
    Trial trial(original, original.plugin(), input);
    trial.specialize(true);
    if (const std::string_view why = trial.engine().schedule().why_not_special(); !why.empty())
        return fmt::format("the code cannot be specialized: {}", why);
    trial.engine().set_timing(Engine::Timing::frames);
    trial.run(Run::frame);
    std::array<double, 2> best_ms{INFINITY, INFINITY};
    const Stopwatch clock;
    for (int round = 0; round < 2 || (round < 40 && clock.elapsed_ms() < 300); ++round) {
        trial.specialize(round % 2 == 1);
        // A plugin may do less work once its picture has settled.
        trial.engine().history().sample = 0;
        trial.run(Run::frame);
        best_ms.at(round % 2) = std::min(best_ms.at(round % 2), trial.engine().kernel_ms());
    }
    const auto [general_ms, special_ms] = best_ms;
    const std::string gain = general_ms < special_ms * least_gain && special_ms < general_ms * least_gain
                                 ? "no faster"
                                 : fmt::format("{:.2f} times as fast", general_ms / special_ms);
    return fmt::format("specialize = true {} a frame {}: {:.4f} ms, against {:.4f} ms",
                       original.wants_special(input) ? "makes" : "would make", gain, special_ms, general_ms);
}

}  // namespace

std::string Tuning::text() const {
    if (!skipped.empty()) return fmt::format("\"{}\" was not tuned: {}", kernel, skipped);
    const std::string trials =
        fmt::format("{} other blocks tried, {} rejected for changing the output", tried, rejected);
    if (block == default_block)
        return fmt::format("\"{}\" keeps {} at {:.4f} ms; {}", kernel, plugin::to_string(block), default_ms, trials);
    return fmt::format("\"{}\" now has {}: {:.4f} ms, against {:.4f} ms with {}; {}", kernel, plugin::to_string(block),
                       tuned_ms, default_ms, plugin::to_string(default_block), trials);
}

std::vector<Tuning> tune(Engine& engine, const FrameInput& input) {
    try {
        return Tuner(engine, input).run();
    } catch (const Error&) {
        engine.throw_any_fault();
        throw;
    }
}

std::vector<std::string> tune_and_report(Engine& engine, const FrameInput& input) {
    if (engine.plugin()->is_quick) fail("there is no optimized build to time");
    std::vector<std::string> lines;
    for (const Tuning& tuning : tune(engine, input)) lines.push_back(tuning.text());
    lines.push_back(specializing_gain(engine, input));
    return lines;
}

}  // namespace easel::engine
