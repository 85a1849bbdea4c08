#include "engine/engine.h"

#include <algorithm>

#include "core/text.h"

namespace easel::engine {
namespace {

namespace slot = plugin::slot;

constexpr double most_repeats = 1e6;
constexpr std::int64_t frames_between_checks = 256;
/// A progress mark is a pass's number times this, plus the step's, or the last for any step.
constexpr unsigned marks_per_pass = 65536;
/// A pass with this many launches is sent as a loop.
constexpr double least_loop_launches = 8;

}  // namespace

template <class Action>
auto Engine::guarded(Action action) {
    try {
        return action();
    } catch (const Error&) {
        throw_any_fault();
        throw;
    }
}

void Engine::throw_any_fault() {
    const std::string cause = device_.fault();
    busy_since_ms_ = -1;
    if (!cause.empty()) throw Fault(describe_fault(cause));
}

double Engine::busy_ms() const {
    const double since_ms = busy_since_ms_;
    return since_ms < 0 ? 0 : clock_.elapsed_ms() - since_ms;
}

std::string Engine::describe_fault(std::string_view cause, const std::optional<plugin::Where>& site) const {
    const unsigned mark = device_.progress();
    const plugin::Pass& pass = plan().passes[std::min<std::size_t>(mark / marks_per_pass, plan().passes.size() - 1)];
    const std::size_t step = pass.steps.size() == 1 ? 0 : mark % marks_per_pass;
    const bool is_known = step < pass.steps.size();
    const plugin::Where& where = is_known ? pass.steps[step].function.where : pass.where;
    const bool strayed =
        contains(cause, "address") || contains(cause, "outside a buffer") || contains(cause, "out of range");
    return fmt::format("{}: the pass \"{}\" was stopped by {}{}", site.value_or(where).text(),
                       is_known ? pass.steps[step].function.name : pass.name, cause,
                       strayed ? ". Check its indices, and the format and size of its buffers" : "");
}

void Engine::reset() {
    guarded([&] {
        for (const std::shared_ptr<Store>& store : loaded_->stores) store->restore_initial();
    });
    for (PassState& pass : loaded_->passes) pass.due = true;
    loaded_->fed.clear();
    loaded_->sized = false;
    sample_ = 0;
}

void Engine::run(const FrameInput& input, Run what) {
    guarded([&] {
        const bool changed = take_controls(*loaded_, input);
        take_clock_and_pointer(input);
        resize(*loaded_);
        if (take_feeds(input.time)) sample_ = 0;
        if (take_view(input) || changed) {
            sample_ = 0;
            check_due_ = true;
        }
        loaded_->slots[slot::sample] = static_cast<double>(sample_);
        busy_since_ms_ = clock_.elapsed_ms();
        if (timing_ != Timing::none) device_.stamp(0);
        run_passes(what);
        if (timing_ != Timing::none) device_.stamp(1);
        // A screen that was written as a surface is copied now, so that front ends find it ready.
        std::ignore = loaded_->stores[0]->memory();
    });
}

void Engine::run_passes(Run what) {
    std::vector<PassState>& passes = loaded_->passes;
    const auto runs = [&](std::size_t i) {
        const Effects& effects = passes[i].effects;
        if (plan().passes[i].once) return passes[i].due;
        return what == Run::frame || !effects.advances || (effects.restarts && sample_ == 0);
    };
    for (std::size_t resource = 0; resource < plan().resources.size(); ++resource) {
        bool cleared = plan().resources[resource].settings.clear;
        for (std::size_t i = 0; i < passes.size() && what == Run::redraw; ++i) {
            if (!runs(i) && passes[i].effects.writes.contains(static_cast<int>(resource))) cleared = false;
        }
        if (cleared) loaded_->stores[resource]->clear();
    }
    for (std::size_t i = 0; i < passes.size(); ++i) {
        passes[i].skipped = !plan().passes[i].once && !runs(i);
        if (runs(i)) run_pass(plan().passes[i], passes[i]);
        passes[i].due = false;
        if (timing_ == Timing::passes) device_.stamp(static_cast<int>(i) + 2);
    }
    if (what == Run::frame || sample_ == 0) ++sample_;
}

void Engine::run_pass(const plugin::Pass& pass, PassState& state) {
    std::vector<double>& slots = loaded_->slots;
    const double repeats = plugin::round_up(pass.repeat(slots));
    if (!(repeats >= 0 && repeats <= most_repeats))
        plugin::fail_at(pass.where, "\"{}\" would repeat {} times; the range is 0 to {}", pass.name, repeats,
                        most_repeats);
    const bool is_loop = repeats * static_cast<double>(pass.steps.size()) >= least_loop_launches && !pass.once &&
                         !plan().settings.code.debug;
    // A loop's first round goes launch by launch: it starts the device, and tells which kernel of a list is at fault.
    int iteration = 0;
    for (; iteration < (is_loop ? 1 : repeats); ++iteration) run_steps(pass, state, iteration, true);
    if (is_loop) {
        const auto index = static_cast<int>(&pass - plan().passes.data());
        if (pass.steps.size() > 1) device_.mark_progress((index + 1) * marks_per_pass - 1);
        // Two rounds bring swapped buffers back to where they were.
        loaded_->program->begin_loop(index, 2 * pass.steps.size());
        try {
            for (; iteration < repeats; ++iteration) run_steps(pass, state, iteration, false);
        } catch (const Error&) {
            loaded_->program->end_loop();
            throw;
        }
        loaded_->program->end_loop();
    }
    slots[slot::iteration] = 0;
}

void Engine::run_steps(const plugin::Pass& pass, PassState& state, int iteration, bool marks_steps) {
    std::vector<double>& slots = loaded_->slots;
    const auto first_mark = static_cast<unsigned>(&pass - plan().passes.data()) * marks_per_pass;
    slots[slot::iteration] = iteration;
    for (std::size_t s = 0; s < pass.steps.size(); ++s) {
        StepState& step = state.steps[s];
        if (pass.shape_reads(slot::iteration)) step.reshape(plan(), pass, pass.steps[s], slots);
        if (marks_steps) device_.mark_progress(first_mark + static_cast<unsigned>(s));
        try {
            step.arguments.launch(*loaded_->program, step.shape, slots, loaded_->stores);
        } catch (const Error& error) {
            plugin::fail_at(pass.steps[s].function.where, "\"{}\" could not be launched: {}",
                            pass.steps[s].function.name, error.what());
        }
    }
}

void Engine::wait() {
    guarded([&] {
        device_.wait();
        busy_since_ms_ = -1;
        if (timing_ != Timing::none && std::ranges::none_of(loaded_->passes, &PassState::skipped))
            kernel_ms_ = device_.elapsed_ms(0, 1);
    });
    if (check_due_ || ++frames_since_check_ >= frames_between_checks) check_guards();
}

void Engine::check_guards() {
    check_due_ = false;
    frames_since_check_ = 0;
    for (std::size_t index = 0; index < loaded_->stores.size(); ++index) {
        Store& store = *loaded_->stores[index];
        const std::string_view where = guarded([&] { return store.check_guards(scratch_); });
        if (where.empty()) continue;
        std::vector<std::string> writers;
        for (std::size_t i = 0; i < plan().passes.size(); ++i) {
            if (loaded_->passes[i].effects.writes.contains(static_cast<int>(index)))
                writers.push_back('"' + plan().passes[i].name + '"');
        }
        const plugin::ResourceSettings& settings = plan().resources[index].settings;
        plugin::fail_at(
            settings.where,
            "{} wrote {} of \"{}\" ({} {}); the likely causes are its format and size, or a missing bounds check",
            writers.empty() ? "a pass" : join(writers, " or "), where, settings.name,
            to_string(store.layout().extent, store.layout().dimensions), store.layout().format.name());
    }
}

Picture Engine::picture() {
    return guarded([&] {
        Picture picture = device_.picture(loaded_->stores[0]->memory(), layout(0));
        picture.display = plan().settings.display;
        if (plan().auto_range) picture.display.range = usable_range(device_.finite_range(picture));
        picture.geometry = loaded_->scene.lend(plan(), loaded_->stores, device_);
        return picture;
    });
}

Picture Engine::slice(int resource, int z) {
    return guarded([&] {
        Picture picture = device_.picture(loaded_->stores[resource]->memory(), layout(resource));
        picture.layout.extent.depth = 1;
        picture.layout.dimensions = 2;
        picture.data = static_cast<const std::byte*>(picture.data) + z * picture.layout.size_bytes();
        return picture;
    });
}

HostArray Engine::read_slice(int resource, int z) {
    return guarded([&] {
        const Layout& whole = layout(resource);
        HostArray array({{whole.extent.width, whole.extent.height}, 2, whole.format});
        loaded_->stores[resource]->memory().read(static_cast<std::ptrdiff_t>(z * array.bytes().size()), array.bytes());
        return array;
    });
}

HostArray Engine::read_back(int resource) {
    return guarded([&] { return loaded_->stores[resource]->read_back(); });
}

std::vector<std::string> Engine::warnings() const {
    std::vector<std::string> all = plan().warnings;
    for (std::size_t i = 0; i < plan().passes.size(); ++i) {
        const plugin::Pass& pass = plan().passes[i];
        const std::vector<StepState>& steps = loaded_->passes[i].steps;
        const auto odd = std::ranges::find_if(steps, [](const StepState& step) { return step.shape.overshoots; });
        if (odd == steps.end()) continue;
        const Layout& target = layout(pass.target);
        all.push_back(
            fmt::format("{}: the block of \"{}\", {}, does not divide its target, {}; the grid is rounded up, so the "
                        "kernel must check its bounds",
                        pass.where.text(), pass.name, plugin::to_string(odd->shape.block),
                        to_string(target.extent, target.dimensions)));
    }
    return all;
}

}  // namespace easel::engine
