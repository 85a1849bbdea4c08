#pragma once

#include "engine/specializer.h"
#include "engine/storage.h"
#include "engine/tuned_block.h"
#include "plugin/state.h"

namespace easel::engine {

enum class Run : std::uint8_t {
    frame,
    unseen,  ///< A frame without the passes that only draw the screen.
    redraw,  ///< Shows a changed parameter or changed code, skipping the passes that would move a simulation on.
};

using Variables = std::map<std::string, std::vector<std::byte>>;

/// One version of a plugin's code on a device: which passes are due, how each is launched, and launching them.
class Schedule {
public:
    /// A `once` pass that has run in `earlier`, and would do the same here, is not due. The device and the plugin must
    /// outlive it. Throws Error.
    Schedule(backend::Device& device, const CompiledPlugin& plugin, const Schedule* earlier);

    [[nodiscard]] const plugin::State& state() const { return state_; }
    [[nodiscard]] const backend::Program& program() const { return *program_; }

    /// Puts the code's variables back as they started, if it has any. Throws Error.
    void restart_variables();
    /// The bytes of those that may differ from how they started, by name. Blocks, and throws Error.
    [[nodiscard]] Variables read_variables() const;
    /// Throws Error unless the code has each of them, with that size.
    void check_variables(const Variables& variables) const;
    /// Call it after `restart_variables`. The code then counts as set up. Blocks.
    void write_variables(const Variables& variables);
    /// Whether the host code must start over, as something that it was set up with has changed. If so, its `once`
    /// passes are now due.
    [[nodiscard]] bool take_restart();
    /// Loads a build of this version in place of the last. Throws Error.
    void take_special(SpecialBuild build);
    /// Whether there is a build for these slots, or a reason why there can be none.
    [[nodiscard]] bool is_special_settled(std::span<const double> slots) const;
    /// The passes that follow run that build if it is wanted and fits the slots, and otherwise the general one.
    void choose_build(bool wants_special, std::span<const double> slots);
    [[nodiscard]] bool runs_special() const { return runs_special_; }
    [[nodiscard]] std::string_view why_not_special() const;
    /// Has redraws leave out the passes that write the screen, unless it is new.
    void note_screen_carries_state();

    // Whether the passes that run `once` run in the next frame.
    [[nodiscard]] bool is_due(int pass) const { return passes_[pass].due; }
    void set_due(int pass, bool due) { passes_[pass].due = due; }
    void make_all_due();
    void make_due_after_param(int param);
    void make_due_after_resource(int resource);
    /// A `once` pass that runs again expects what it saw the first time: a histogram must not count twice. So this
    /// starts over the buffers that only such passes write, and makes due whatever else is made from them.
    void restore_derived_buffers(Storage& storage);

    /// Fits every launch to the slots. Throws Error.
    void reshape(const Storage& storage);
    [[nodiscard]] const plugin::Launch& launch(int pass, int step) const { return passes_[pass].steps[step].shape; }
    [[nodiscard]] std::optional<backend::KernelUsage> usage(int pass, int step) const;
    /// With no block, the step has its default one.
    void set_block(int pass, int step, const std::optional<plugin::Dim3>& block, const Storage& storage);

    /// Queues a frame's passes, and with `stamps_passes` the device's stamp `pass + 2` after each.
    void run(Storage& storage, Run what, bool is_first_sample, bool stamps_passes);
    void run_pass(int pass, Storage& storage);
    /// Whether the last frame was unseen, and left a pass out.
    [[nodiscard]] bool is_undrawn() const { return is_undrawn_; }
    /// Queues those passes.
    void draw(Storage& storage);
    /// Whether a redraw left the pass out.
    [[nodiscard]] bool was_skipped(int pass) const { return passes_[pass].skipped; }
    [[nodiscard]] bool skipped_any() const;

    /// The pass that the device has reached, and its step; or null, if it has several and the device does not say.
    /// Any thread may ask.
    [[nodiscard]] std::pair<const plugin::Pass*, const plugin::Step*> running() const;

private:
    struct StepState {
        Arguments arguments;
        plugin::LaunchLimits limits;
        std::optional<TunedBlock> tuned;
        plugin::Launch shape;
        unsigned special_block_threads = 0;  ///< The most that the specialized kernel takes.
    };

    struct PassState {
        std::vector<StepState> steps;
        bool due = true;
        bool skipped = false;
    };

    /// Where each variable that kernels may change lies, by name.
    [[nodiscard]] std::map<std::string, std::span<std::byte>> variable_places() const;
    void note_first_values();
    [[nodiscard]] bool touches(int pass, int resource) const;
    [[nodiscard]] backend::Program& program_for(int pass) const;
    void reshape(int pass, int step, const Storage& storage);
    void run_steps(int pass, backend::Program& program, Storage& storage, int iteration, bool marks_steps);

    backend::Device* device_;
    const plugin::Plan* plan_;
    const compile::Binary* binary_;
    plugin::State state_;
    std::vector<int> set_up_params_;
    std::unique_ptr<backend::Program> program_;
    std::map<std::string, std::string> first_hashes_;  ///< Of the smaller variables, as the program was loaded.
    bool has_called_ = false;                          ///< Since the program was loaded.
    bool is_restart_due_ = false;
    /// The mark of the host function that is running, or has been stopped; otherwise -1. A GPU's own mark lags.
    std::unique_ptr<std::atomic<std::int64_t>> calling_ = std::make_unique<std::atomic<std::int64_t>>(-1);
    std::optional<SpecialBuild> special_;
    std::unique_ptr<backend::Program> special_program_;
    bool runs_special_ = false;
    std::vector<PassState> passes_;
    bool screen_carries_state_ = false;
    bool screen_is_new_ = false;
    bool is_undrawn_ = false;
};

}  // namespace easel::engine
