#include "engine/tuner.h"

#include <algorithm>
#include <cmath>

#include "core/hash.h"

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

}  // namespace

/// Stands a fresh copy of the plugin, with variables and buffers of its own, in the engine for as long as it lives.
class Tuner {
public:
    Tuner(Engine& engine, FrameInput input)
        : engine_(engine),
          input_(std::move(input)),
          sample_(engine.sample_),
          last_pointer_(engine.last_pointer_),
          timing_(std::exchange(engine.timing_, Engine::Timing::none)),
          original_(std::move(engine.loaded_)) {}
    Tuner(const Tuner&) = delete;
    Tuner& operator=(const Tuner&) = delete;

    ~Tuner() {
        engine_.loaded_ = std::move(original_);
        engine_.sample_ = sample_;
        engine_.last_pointer_ = last_pointer_;
        engine_.timing_ = timing_;
    }

    std::vector<Tuning> run() {
        copy_plugin();
        // The first frame also settles the view, which restarts `sample`.
        std::ignore = frame_from_start();
        expected_ = frame_from_start();
        const bool is_repeatable = frame_from_start() == expected_;

        std::vector<Tuning> all;
        const plugin::Plan& plan = engine_.plan();
        for (std::size_t p = 0; p < plan.passes.size(); ++p) {
            for (std::size_t s = 0; s < plan.passes[p].steps.size(); ++s) {
                const plugin::Step& step = plan.passes[p].steps[s];
                const Dim3 block = trial_step(p, s).shape.block;
                Tuning& tuning = all.emplace_back(
                    Tuning{step.function.name, std::string(why_block_is_fixed(plan.passes[p], step)), block, block});
                if (tuning.skipped.empty() && !engine_.loaded_->program->heeds_block(step))
                    tuning.skipped = "this device runs pixel functions without blocks";
                if (tuning.skipped.empty() && !is_repeatable)
                    tuning.skipped = "the plugin's output differs from run to run, so no block can be checked";
                if (tuning.skipped.empty()) tune_step(p, s, tuning);
            }
        }
        return all;
    }

    void throw_any_fault() {
        if (engine_.loaded_) engine_.throw_any_fault();
    }

private:
    Engine::StepState& trial_step(std::size_t p, std::size_t s) { return engine_.loaded_->passes[p].steps[s]; }

    void copy_plugin() {
        const double* window = &original_->slots[plugin::slot::window];
        input_.window = {static_cast<int>(window[0]), static_cast<int>(window[1])};
        engine_.adopt(original_->plugin, input_);
        for (Engine::PassState& pass : engine_.loaded_->passes) {
            for (Engine::StepState& step : pass.steps) step.tuned.reset();
            for (const int resource : pass.effects.writes) {
                // A buffer that is about to change its size starts afresh, as the copy has.
                const bool carries_over = original_->stores[resource]->layout() == engine_.layout(resource);
                if (!start_.contains(resource))
                    start_.emplace(resource,
                                   (carries_over ? original_ : engine_.loaded_)->stores[resource]->read_back());
            }
        }
    }

    /// Runs the frame that the original would run next, and returns a digest of all that it wrote.
    std::string frame_from_start() {
        Engine::Loaded& trial = *engine_.loaded_;
        for (const auto& [resource, contents] : start_) {
            trial.stores[resource]->restore_initial();
            trial.stores[resource]->write(contents);
        }
        for (std::size_t p = 0; p < trial.passes.size(); ++p) trial.passes[p].due = original_->passes[p].due;
        engine_.sample_ = sample_;
        engine_.last_pointer_ = last_pointer_;
        engine_.run(input_);
        wait();

        std::string digest;
        for (const std::shared_ptr<Store>& store : trial.stores) {
            digest += store->check_guards(engine_.scratch_);
            const HostArray contents = store->read_back();
            digest += hash_hex({reinterpret_cast<const char*>(contents.bytes().data()), contents.bytes().size()});
        }
        return digest;
    }

    void wait() {
        engine_.device_.wait();
        engine_.busy_since_ms_ = -1;
    }

    /// The mean of `count` runs of the pass, queued together so that launching overlaps them.
    double run_ms(std::size_t p, int count) {
        engine_.busy_since_ms_ = engine_.clock_.elapsed_ms();
        engine_.device_.stamp(0);
        for (int i = 0; i < count; ++i) engine_.run_pass(engine_.plan().passes[p], engine_.loaded_->passes[p]);
        engine_.device_.stamp(1);
        wait();
        return engine_.device_.elapsed_ms(0, 1) / count;
    }

    double best_ms(std::size_t p) {
        double best = run_ms(p, 1);
        const int count = static_cast<int>(std::clamp(0.5 / std::max(best, 1e-3), 1.0, 32.0));
        const Stopwatch clock;
        for (int round = 0; round < 5 && clock.elapsed_ms() < 30; ++round) best = std::min(best, run_ms(p, count));
        return best;
    }

    void tune_step(std::size_t p, std::size_t s, Tuning& tuning) {
        const plugin::Plan& plan = engine_.plan();
        const plugin::Pass& pass = plan.passes[p];
        const plugin::Step& step = pass.steps[s];
        Engine::StepState& state = trial_step(p, s);
        const auto use = [&](const Dim3& block) {
            state.tuned = block == tuning.default_block ? std::nullopt : std::optional(TunedBlock(pass, block));
            state.reshape(plan, pass, step, engine_.loaded_->slots);
            return state.shape.block == block;
        };

        const Stopwatch clock;
        const bool is_flat = (step.function.is_kernel && step.index == plugin::Index::one_d) ||
                             engine_.layout(pass.target).extent.height == 1;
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
        original_->passes[p].steps[s].tuned = state.tuned;
        original_->passes[p].steps[s].reshape(plan, pass, step, original_->slots);
        TunedBlock::remember(engine_.device_, plan, pass, step,
                             state.tuned ? std::optional(tuning.block) : std::nullopt);
    }

    Engine& engine_;
    FrameInput input_;
    std::int64_t sample_;
    Pointer last_pointer_;
    Engine::Timing timing_;
    std::unique_ptr<Engine::Loaded> original_;
    std::map<int, HostArray> start_;  ///< By resource, for those that are written.
    std::string expected_;
};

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
    Tuner tuner(engine, input);
    try {
        return tuner.run();
    } catch (const Error&) {
        tuner.throw_any_fault();
        throw;
    }
}

}  // namespace easel::engine
