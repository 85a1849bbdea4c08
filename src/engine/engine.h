#pragma once

#include <atomic>

#include "core/stopwatch.h"
#include "engine/arguments.h"
#include "engine/effects.h"
#include "engine/loader.h"
#include "engine/scene.h"
#include "engine/tuned_block.h"

namespace easel::engine {

/// A kernel has left the device unusable for the rest of this process.
class Fault : public Error {
public:
    using Error::Error;
};

/// Parameters by name. One that is absent, or does not suit the plugin, has its default.
using ParamValues = std::map<std::string, plugin::Numbers, std::less<>>;

[[nodiscard]] const plugin::Numbers& value_of(const plugin::Param& param, const ParamValues& values);

struct Pointer {
    bool present = false;
    std::array<double, 2> position{};  ///< As fractions of the picture as shown, from its top left.
    unsigned buttons = 0;
    unsigned keys = 0;

    friend bool operator==(const Pointer&, const Pointer&) = default;
};

/// Everything that a frame depends on, apart from the plugin and its buffers.
struct FrameInput {
    ParamValues params;
    std::optional<plugin::View> view;  ///< Without one, the plugin's own.
    std::optional<plugin::Orbit> camera;
    Pointer pointer;
    Extent window{1280, 720};
    double time = 0;
    double dt = 1.0 / 60;
    std::int64_t frame = 0;

    /// A trigger is true for one frame.
    void release_triggers(const plugin::Plan& plan);
};

enum class Run : std::uint8_t {
    frame,
    redraw,  ///< Shows a changed parameter or changed code, skipping the passes that would move a simulation on.
};

/// Runs a plugin's passes on one device, from one thread. Calls throw Fault when a kernel has killed the device, and
/// Error for anything that a corrected plugin or parameter would cure.
class Engine {
public:
    /// The device must outlive it.
    explicit Engine(backend::Device& device) : device_(device) {}

    /// Takes a plugin, or a new version of one: buffers of the same name and layout keep their contents.
    /// If this throws, the last plugin is still in place.
    void adopt(std::shared_ptr<const CompiledPlugin> plugin, const FrameInput& input);
    /// Puts every buffer back as it started.
    void reset();

    /// Queues one frame.
    void run(const FrameInput& input, Run what = Run::frame);
    /// Blocks until the frame is done. Checks the guard bands after any change, and now and then.
    void wait();
    void check_guards();

    // These need a plugin, and describe the last frame that was waited for.
    [[nodiscard]] const std::shared_ptr<const CompiledPlugin>& plugin() const { return loaded_->plugin; }
    /// The screen, with the geometry that is drawn over it.
    [[nodiscard]] Picture picture();
    /// One 2D slice of any resource, with default display settings.
    [[nodiscard]] Picture slice(int resource, int z);
    /// The same slice in host memory. Blocks.
    [[nodiscard]] HostArray read_slice(int resource, int z);
    [[nodiscard]] HostArray read_back(int resource);
    [[nodiscard]] const Layout& layout(int resource) const { return loaded_->stores[resource]->layout(); }
    [[nodiscard]] const plugin::Launch& launch(int pass, int step) const {
        return loaded_->passes[pass].steps[step].shape;
    }
    /// Each stamp costs a GPU a microsecond or two, so nothing is timed until it is asked for.
    enum class Timing : std::uint8_t { none, frames, passes };
    /// Call it between frames.
    void set_timing(Timing timing) { timing_ = timing; }
    /// Of the last frame that skipped nothing.
    [[nodiscard]] double kernel_ms() const { return kernel_ms_; }
    [[nodiscard]] double pass_ms(int pass) const { return device_.elapsed_ms(pass == 0 ? 0 : pass + 1, pass + 2); }
    /// Whether a redraw left the pass out, so that its time means nothing.
    [[nodiscard]] bool was_skipped(int pass) const { return loaded_->passes[pass].skipped; }
    [[nodiscard]] std::optional<backend::KernelUsage> usage(int pass, int step) const {
        return loaded_->program->usage(plan().passes[pass].steps[step].entry, launch(pass, step));
    }
    /// The plan's warnings, and those about launches at the present size.
    [[nodiscard]] std::vector<std::string> warnings() const;

    /// What to tell the user when the kernel now running has failed by `cause`. It reads nothing that a frame
    /// changes, so another thread may call it while one is under way.
    [[nodiscard]] std::string describe_fault(std::string_view cause,
                                             const std::optional<plugin::Where>& site = std::nullopt) const;
    /// How long the frame that is under way has taken; 0 if there is none. Any thread may call it.
    [[nodiscard]] double busy_ms() const;

private:
    friend class Tuner;

    struct StepState {
        Arguments arguments;
        plugin::LaunchLimits limits;
        std::optional<TunedBlock> tuned;
        plugin::Launch shape;

        void reshape(const plugin::Plan& plan, const plugin::Pass& pass, const plugin::Step& step,
                     std::span<const double> slots);
    };
    struct PassState {
        std::vector<StepState> steps;
        Effects effects;
        bool due = true;  ///< For a `once` pass.
        bool skipped = false;
    };
    struct Loaded {
        std::shared_ptr<const CompiledPlugin> plugin;
        std::unique_ptr<backend::Program> program;
        std::vector<double> slots;
        Stores stores;
        std::vector<PassState> passes;
        Scene scene;
        std::map<int, std::int64_t> fed;  ///< By resource, the index of the feed's frame that it holds.
        bool keeps_resolution = false;
        bool sized = false;
    };

    [[nodiscard]] const plugin::Plan& plan() const { return loaded_->plugin->plan; }
    /// Returns whether anything that restarts `sample` changed.
    static bool take_controls(Loaded& loaded, const FrameInput& input);
    void take_clock_and_pointer(const FrameInput& input);
    /// Comes after `resize`, as the view may depend on the screen's shape.
    bool take_view(const FrameInput& input);
    /// Returns whether any input moved on to another frame.
    bool take_feeds(double time);
    void resize(Loaded& loaded);
    static void restore_derived_buffers(Loaded& loaded);
    void run_passes(Run what);
    void run_pass(const plugin::Pass& pass, PassState& state);
    void run_steps(const plugin::Pass& pass, PassState& state, int iteration, bool marks_steps);
    /// For after an Error: throws Fault if the device has died.
    void throw_any_fault();
    template <class Action>
    auto guarded(Action action);

    backend::Device& device_;
    std::unique_ptr<Loaded> loaded_;
    std::int64_t sample_ = 0;
    std::int64_t frames_since_check_ = 0;
    bool check_due_ = true;
    Timing timing_ = Timing::none;
    Pointer last_pointer_;
    Stopwatch clock_;
    std::atomic<double> busy_since_ms_ = -1;
    double kernel_ms_ = 0;
    std::vector<std::byte> scratch_;
};

}  // namespace easel::engine
