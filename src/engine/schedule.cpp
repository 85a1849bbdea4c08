#include "engine/schedule.h"
#include "plugin/calls.h"

#include <algorithm>

namespace easel::engine {
namespace {

constexpr double most_repeats = 1e6;
/// A progress mark is a pass's number times this, plus the step's, or the last for any step.
constexpr unsigned marks_per_pass = 65536;
/// A pass with this many launches is sent as a loop.
constexpr double least_loop_launches = 8;

}  // namespace

Schedule::Schedule(backend::Device& device, const CompiledPlugin& plugin, const Schedule* earlier)
    : device_(&device),
      plan_(&plugin.plan),
      binary_(&plugin.binary),
      state_(plugin::analyze_state(*plan_)),
      set_up_params_(plugin::set_up_params(*plan_)),
      program_(device.load(plugin.binary)) {
    for (const plugin::Pass& planned : plan_->passes) {
        const std::string& identity = state_.passes[passes_.size()].identity;
        PassState& pass = passes_.emplace_back();
        for (const plugin::Step& step : planned.steps) {
            pass.steps.push_back({{*plan_, step, *program_},
                                  step.function.is_call ? plugin::LaunchLimits{} : program_->limits(step.entry),
                                  TunedBlock::recall(device, *plan_, planned, step)});
        }
        for (int old = 0; earlier != nullptr && old < std::ssize(earlier->passes_); ++old)
            pass.due = pass.due && (earlier->is_due(old) || earlier->state_.passes[old].identity != identity);
        // What it put in variables went with the earlier code.
        for (const plugin::Step& step : planned.steps)
            pass.due = pass.due || step.function.is_call || step.function.keeps_values();
    }
    note_first_values();
}

void Schedule::restart_variables() {
    if (!plan_->any_step([](const plugin::Pass&, const plugin::Step& step) { return step.function.uses.variables; }))
        return;
    device_->wait();
    program_ = device_->load(*binary_);
    has_called_ = false;
    note_first_values();
}

bool Schedule::take_restart() {
    if (!std::exchange(is_restart_due_, false) || !has_called_) return false;
    for (int i = 0; i < std::ssize(passes_); ++i) {
        const auto is_affected = [](const plugin::Step& step) {
            return step.function.is_call || step.function.keeps_values();
        };
        passes_[i].due = passes_[i].due || std::ranges::any_of(plan_->passes[i].steps, is_affected);
    }
    return true;
}

void Schedule::take_special(SpecialBuild build) {
    device_->wait();
    special_program_ = build.failure.empty() ? device_->load(build.binary) : nullptr;
    special_ = std::move(build);
    runs_special_ = false;
    for (std::size_t pass = 0; special_program_ && pass < passes_.size(); ++pass) {
        for (std::size_t s = 0; s < passes_[pass].steps.size(); ++s)
            passes_[pass].steps[s].special_block_threads =
                special_program_->limits(plan_->passes[pass].steps[s].entry).block_threads;
    }
}

bool Schedule::is_special_settled(std::span<const double> slots) const {
    return special_ && (!special_program_ || special_->special.fits(slots));
}

void Schedule::choose_build(bool wants_special, std::span<const double> slots) {
    runs_special_ = wants_special && special_program_ && is_special_settled(slots);
}

std::string_view Schedule::why_not_special() const { return special_ ? special_->failure : std::string_view(); }

backend::Program& Schedule::program_for(int pass) const {
    // Unrolled loops may take so many registers that a large block no longer fits.
    const bool shape_may_grow = plan_->passes[pass].shape_reads(plugin::slot::iteration);
    const auto fits = [&](const StepState& step) {
        const plugin::Dim3& block = step.shape.block;
        return (shape_may_grow ? step.limits.block_threads : block[0] * block[1] * block[2]) <=
               step.special_block_threads;
    };
    const bool is_special =
        runs_special_ && special_ && special_->special.passes[pass] && std::ranges::all_of(passes_[pass].steps, fits);
    return is_special ? *special_program_ : *program_;
}

void Schedule::note_screen_carries_state() { screen_carries_state_ = true; }

bool Schedule::touches(int pass, int resource) const {
    return state_.passes[pass].reads.contains(resource) || state_.passes[pass].writes.contains(resource);
}

void Schedule::make_all_due() {
    for (PassState& pass : passes_) pass.due = true;
}

void Schedule::make_due_after_param(int param) {
    is_restart_due_ = is_restart_due_ || std::ranges::count(set_up_params_, param) > 0;
    for (int i = 0; i < std::ssize(passes_); ++i)
        passes_[i].due = passes_[i].due || std::ranges::count(plan_->passes[i].when, param) > 0;
}

void Schedule::make_due_after_resource(int resource) {
    // Host code may have kept the resource's address or its size.
    for (int i = 0; i < std::ssize(passes_); ++i) {
        const plugin::Pass& pass = plan_->passes[i];
        is_restart_due_ = is_restart_due_ || (pass.is_call() && (pass.target == resource || touches(i, resource)));
    }
    screen_is_new_ = screen_is_new_ || resource == 0;
    for (int i = 0; i < std::ssize(passes_); ++i)
        passes_[i].due = passes_[i].due || plan_->passes[i].target == resource || touches(i, resource);
}

void Schedule::restore_derived_buffers(Storage& storage) {
    std::set<int> simulated;
    for (int i = 0; i < std::ssize(passes_); ++i) {
        if (!plan_->passes[i].once) simulated.insert(state_.passes[i].writes.begin(), state_.passes[i].writes.end());
    }
    std::set<int> restored;
    for (std::size_t before = 1; std::exchange(before, restored.size()) != restored.size();) {
        for (int i = 0; i < std::ssize(passes_); ++i) {
            PassState& pass = passes_[i];
            pass.due = pass.due || std::ranges::any_of(restored, [&](int resource) { return touches(i, resource); });
            if (plan_->passes[i].once && pass.due)
                std::ranges::set_difference(state_.passes[i].writes, simulated,
                                            std::inserter(restored, restored.end()));
        }
    }
    for (const int resource : restored) storage[resource].restore_initial();
}

void Schedule::reshape(int pass, int step, const Storage& storage) {
    StepState& state = passes_[pass].steps[step];
    const plugin::Pass& planned = plan_->passes[pass];
    const std::optional<plugin::Launch> faster =
        state.tuned ? state.tuned->shape(*plan_, planned.steps[step], storage.slots(), state.limits) : std::nullopt;
    state.shape =
        faster ? *faster : plugin::shape_launch(*plan_, planned, planned.steps[step], storage.slots(), state.limits);
}

void Schedule::reshape(const Storage& storage) {
    for (int pass = 0; pass < std::ssize(passes_); ++pass) {
        for (int step = 0; step < std::ssize(passes_[pass].steps); ++step) reshape(pass, step, storage);
    }
}

std::optional<backend::KernelUsage> Schedule::usage(int pass, int step) const {
    if (plan_->passes[pass].is_call()) return std::nullopt;
    return program_for(pass).usage(plan_->passes[pass].steps[step].entry, launch(pass, step));
}

void Schedule::set_block(int pass, int step, const std::optional<plugin::Dim3>& block, const Storage& storage) {
    passes_[pass].steps[step].tuned = block ? std::optional(TunedBlock(plan_->passes[pass], *block)) : std::nullopt;
    reshape(pass, step, storage);
}

void Schedule::run(Storage& storage, Run what, bool is_first_sample, bool stamps_passes) {
    const bool keeps_screen = !std::exchange(screen_is_new_, false) && screen_carries_state_;
    const auto runs = [&](int i) {
        if (plan_->passes[i].once) return passes_[i].due;
        const plugin::Effects& effects = state_.passes[i];
        const bool advances = effects.advances || (keeps_screen && effects.writes.contains(0));
        if (what == Run::unseen) return !effects.only_draws;
        return what == Run::frame || !advances || (effects.restarts && is_first_sample);
    };
    is_undrawn_ = what == Run::unseen && std::ranges::any_of(state_.passes, &plugin::Effects::only_draws);
    for (int resource = 0; resource < std::ssize(plan_->resources); ++resource) {
        bool cleared = plan_->resources[resource].settings.clear;
        for (int i = 0; i < std::ssize(passes_) && what != Run::frame; ++i) {
            const bool is_left_out = !runs(i) && (what == Run::redraw || !plan_->passes[i].once);
            if (is_left_out && state_.passes[i].writes.contains(resource)) cleared = false;
        }
        if (cleared) storage[resource].clear();
    }
    for (int i = 0; i < std::ssize(passes_); ++i) {
        passes_[i].skipped = what == Run::redraw && !plan_->passes[i].once && !runs(i);
        if (runs(i)) run_pass(i, storage);
        passes_[i].due = false;
        if (stamps_passes) device_->stamp(i + 2);
    }
}

void Schedule::draw(Storage& storage) {
    is_undrawn_ = false;
    if (plan_->resources[0].settings.clear) storage[0].clear();
    for (int i = 0; i < std::ssize(passes_); ++i) {
        if (state_.passes[i].only_draws) run_pass(i, storage);
    }
}

void Schedule::run_pass(int pass, Storage& storage) {
    const plugin::Pass& planned = plan_->passes[pass];
    const double repeats = plugin::round_up(planned.repeat(storage.slots()));
    if (!(repeats >= 0 && repeats <= most_repeats)) {
        plugin::fail_at(planned.where, "\"{}\" would repeat {} times; the range is 0 to {}", planned.name, repeats,
                        most_repeats);
    }
    const bool is_loop = repeats * static_cast<double>(planned.steps.size()) >= least_loop_launches && !planned.once &&
                         !planned.is_call() && !plan_->settings.code.debug;
    backend::Program& program = program_for(pass);
    // A loop's first round goes launch by launch: it starts the device, and tells which kernel of a list is at fault.
    int iteration = 0;
    for (; iteration < (is_loop ? 1 : repeats); ++iteration) run_steps(pass, program, storage, iteration, true);
    if (is_loop) {
        if (planned.steps.size() > 1) device_->mark_progress((pass + 1) * marks_per_pass - 1);
        // Two rounds bring swapped buffers back to where they were.
        program.begin_loop(pass, 2 * planned.steps.size());
        try {
            for (; iteration < repeats; ++iteration) run_steps(pass, program, storage, iteration, false);
        } catch (const Error&) {
            program.end_loop();
            throw;
        }
        program.end_loop();
    }
    storage.set(plugin::slot::iteration, 0);
}

void Schedule::run_steps(int pass, backend::Program& program, Storage& storage, int iteration, bool marks_steps) {
    const plugin::Pass& planned = plan_->passes[pass];
    storage.set(plugin::slot::iteration, iteration);
    for (int s = 0; s < std::ssize(planned.steps); ++s) {
        StepState& step = passes_[pass].steps[s];
        if (planned.shape_reads(plugin::slot::iteration)) reshape(pass, s, storage);
        if (marks_steps) device_->mark_progress(pass * marks_per_pass + s);
        const plugin::Function& function = planned.steps[s].function;
        has_called_ = has_called_ || function.is_call;
        if (function.is_call) *calling_ = pass * marks_per_pass + s;
        try {
            step.arguments.launch(program, step.shape, storage.slots(), storage.stores());
        } catch (const backend::Stopped&) {
            throw;
        } catch (const Error& error) {
            *calling_ = -1;
            plugin::fail_at(function.where, "{}: {}",
                            function.is_call ? fmt::format("the call of \"{}\" failed", function.name)
                                             : fmt::format("\"{}\" could not be launched", function.name),
                            error.what());
        }
        if (function.is_call) *calling_ = -1;
    }
}

bool Schedule::skipped_any() const { return std::ranges::any_of(passes_, &PassState::skipped); }

std::pair<const plugin::Pass*, const plugin::Step*> Schedule::running() const {
    const std::int64_t call = *calling_;
    const unsigned mark = call >= 0 ? static_cast<unsigned>(call) : device_->progress();
    const plugin::Pass& pass = plan_->passes[std::min<std::size_t>(mark / marks_per_pass, plan_->passes.size() - 1)];
    const std::size_t step = pass.steps.size() == 1 ? 0 : mark % marks_per_pass;
    return {&pass, step < pass.steps.size() ? &pass.steps[step] : nullptr};
}

}  // namespace easel::engine
