#pragma once

#include <atomic>

#include "core/stopwatch.h"
#include "engine/frame_input.h"
#include "engine/scene.h"
#include "engine/schedule.h"

namespace easel::engine {

/// A kernel has left the device unusable for the rest of this process.
class Fault : public Error {
public:
    using Error::Error;
};

/// What the message about a fault says, if it came while code was being loaded.
inline constexpr std::string_view loading_fault = "a static initializer was stopped";

/// Runs a plugin's frames on one device, for one thread at a time: it turns a frame's input into the Storage's slots,
/// and has the Schedule launch. Calls throw Fault when a kernel has killed the device, and Error for anything that a
/// corrected plugin or parameter would cure.
class Engine {
public:
    /// The device must outlive it.
    explicit Engine(backend::Device& device) : device_(device) {}

    /// Takes a plugin, or a new version of one: buffers of the same name and layout keep their contents.
    /// If this throws, the last plugin is still in place.
    void adopt(std::shared_ptr<const CompiledPlugin> plugin, const FrameInput& input);
    /// Puts every buffer, and every variable of the code, back as it started.
    void reset();
    /// The program's arrays, by input. Every frame reads them afresh. One whose extent is not the plan's waits for a
    /// version that has it.
    using Bindings = std::map<std::string, Array, std::less<>>;
    void bind(const std::string& input, const Array& array);
    [[nodiscard]] const Bindings& bindings() const { return bindings_; }

    [[nodiscard]] bool wants_special(const FrameInput& input) const {
        return input.specialize.value_or(plan().settings.specialize);
    }
    /// If the input's frame wants a specialized build and has none, compiles it now. Otherwise `run` has that done in
    /// the background, and runs the general build meanwhile. Parameters that are `changing` stay arguments. Blocks.
    void specialize(const FrameInput& input, std::span<const plugin::Param* const> changing = {});
    /// A warning, if specializing has been tried and cannot be done; or else empty.
    [[nodiscard]] std::string specializing_failure() const;

    /// Whether another size of window would change the next frame.
    [[nodiscard]] bool follows_window() const;

    /// Queues one frame.
    void run(const FrameInput& input, Run what = Run::frame);
    /// If the last frame was unseen, draws it now, from the buffers as it left them. Blocks.
    void draw_unseen();
    /// Blocks until the frame is done. Checks the guard bands after any change, and now and then.
    void wait();
    void check_guards();

    [[nodiscard]] backend::Device& device() const { return device_; }
    [[nodiscard]] bool has_plugin() const { return loaded_ != nullptr; }

    // These need a plugin, and describe the last frame that was waited for.
    [[nodiscard]] const std::shared_ptr<const CompiledPlugin>& plugin() const { return loaded_->plugin; }
    [[nodiscard]] Storage& storage() { return loaded_->storage; }
    [[nodiscard]] Schedule& schedule() { return loaded_->schedule; }
    [[nodiscard]] const Schedule& schedule() const { return loaded_->schedule; }
    [[nodiscard]] const Layout& layout(int resource) const { return loaded_->storage[resource].layout(); }
    /// The screen, with the geometry that is drawn over it.
    [[nodiscard]] Picture picture();
    /// The whole of any resource, with default display settings.
    [[nodiscard]] Picture contents(int resource);
    [[nodiscard]] HostArray read_back(int resource);
    /// The plan's warnings, and those about launches and buffers as they are now.
    [[nodiscard]] std::vector<std::string> warnings() const;

    /// Each stamp costs a GPU a microsecond or two, so nothing is timed until it is asked for.
    enum class Timing : std::uint8_t { none, frames, passes };
    /// Call it between frames.
    void set_timing(Timing timing) { timing_ = timing; }
    /// Of the last frame that skipped nothing.
    [[nodiscard]] double kernel_ms() const { return kernel_ms_; }
    [[nodiscard]] double pass_ms(int pass) const { return device_.elapsed_ms(pass == 0 ? 0 : pass + 1, pass + 2); }

    /// What a frame takes from the one before, apart from the storage.
    struct History {
        std::int64_t sample = 0;
        Pointer pointer;
    };
    [[nodiscard]] History& history() { return history_; }

    /// The layout that each resource has when the plugin starts with this input. Throws Error.
    [[nodiscard]] std::vector<Layout> starting_layouts(const FrameInput& input) const;
    /// Starts over, sized for `input`, as if the passes that run once had run and the last frame had had that input.
    /// `fill` then gives the storage and the variables their contents. Blocks.
    void go_on_from(const FrameInput& input, const History& history, const std::function<void()>& fill);

    /// Says whether the plugin's code is running on the device. `run` and `wait` say so themselves.
    void set_busy(bool busy) { busy_since_ms_ = busy ? clock_.elapsed_ms() : -1; }
    /// How long it has been running; 0 if it is not. Any thread may call it.
    [[nodiscard]] double busy_ms() const;
    /// For after an Error: throws Fault if the device has died.
    void throw_any_fault();
    /// What to tell the user when the kernel now running has failed by `cause`. It reads nothing that a frame
    /// changes, so another thread may call it while one is under way.
    [[nodiscard]] std::string describe_fault(std::string_view cause,
                                             const std::optional<plugin::Where>& site = std::nullopt) const;

private:
    struct Loaded {
        std::shared_ptr<const CompiledPlugin> plugin;
        Storage storage;
        Schedule schedule;
        Scene scene;
        bool sized = false;
    };

    [[nodiscard]] const plugin::Plan& plan() const { return loaded_->plugin->plan; }
    /// Returns whether anything that restarts `sample` changed.
    static bool take_controls(Loaded& loaded, const FrameInput& input);
    static void take_window(const plugin::Plan& plan, Storage& storage, Extent window);
    void take_clock_and_pointer(const FrameInput& input);
    void take_bindings();
    void resize(Loaded& loaded);
    void restart_samples();
    void take_special(SpecialBuild build);
    void choose_build(const FrameInput& input);
    template <class Action>
    auto guarded(Action action);
    /// For what loads code, which on the CPU runs its static initializers.
    template <class Action>
    void while_loading(const CompiledPlugin& plugin, Action action);

    backend::Device& device_;
    std::unique_ptr<Loaded> loaded_;
    Specializer specializer_;
    Bindings bindings_;
    History history_;
    std::int64_t frames_since_check_ = 0;
    bool check_due_ = true;
    Timing timing_ = Timing::none;
    Stopwatch clock_;
    std::atomic<double> busy_since_ms_ = -1;
    std::atomic<const CompiledPlugin*> loading_ = nullptr;
    double kernel_ms_ = 0;
    std::vector<std::byte> scratch_;
};

}  // namespace easel::engine
