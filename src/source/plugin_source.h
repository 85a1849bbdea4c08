#pragma once

#include "engine/engine.h"
#include "engine/reloader.h"
#include "source/frame_copy.h"
#include "source/measure_log.h"
#include "source/pacer.h"
#include "source/source.h"
#include "source/state_file.h"

namespace easel::source {

/// A plugin on its device. In a viewer it reloads on each save, and plays by itself, one frame ahead of the viewer,
/// lending its own buffers. While it runs free, or once the program runs its frames, the viewer gets copies, and holds
/// up nothing.
class PluginSource final : public Source {
public:
    struct Options {
        /// Of the first frame. Its time is where a reset goes back to.
        engine::FrameInput input;
        double fps = 60;
        bool is_quiet = false;
    };

    /// Compiles nothing. If `load` has not been called when it is started, it compiles in the background.
    PluginSource(engine::Request request, backend::Opened opened, const Options& options);
    ~PluginSource() override;

    /// Told of a fault on the source's own thread, before the viewer is. Set it before `start`.
    std::function<void(const engine::Fault&)> on_fault;

    /// Sets the controls up, and returns warnings.
    using SetUp = std::function<std::vector<std::string>(const plugin::Plan&, engine::FrameInput&)>;
    /// Calls it now if a version has loaded; or else for the first that does, and then it must not throw.
    void set_up(SetUp change);

    /// Reads and compiles the plugin, for the next frame. Blocks. Throws Error, which the status then has too.
    void load();
    /// The newest version that has compiled; null if none has.
    [[nodiscard]] std::shared_ptr<const engine::CompiledPlugin> plugin() const;
    [[nodiscard]] engine::FrameInput input() const;
    /// Since the start, or the last reset.
    [[nodiscard]] std::int64_t frames_run() const;
    [[nodiscard]] const backend::Device& device() const { return *opened_.device; }
    [[nodiscard]] const engine::Request& request() const { return request_; }
    /// Loads again in the background, with other inputs.
    void set_inputs(std::vector<plugin::Overrides::Input> inputs);
    /// Lines for the user: the fallback, the guesses, and the warnings.
    [[nodiscard]] std::vector<std::string> notes() const;

    /// The engine, for this thread alone, with its device current, between the frames that the viewer runs.
    class Lease {
    public:
        engine::Engine* operator->() const { return &engine_; }
        engine::Engine& operator*() const { return engine_; }

    private:
        friend PluginSource;
        enum class Use : std::uint8_t {
            run,  ///< The screen may be that of an earlier frame.
            read,
            change,
        };

        Lease(PluginSource& source, Use use);

        std::unique_lock<std::mutex> lock_;
        engine::DeviceScope scope_;
        engine::Engine& engine_;
    };
    /// Blocks for a frame that is under way.
    [[nodiscard]] Lease lease_to_read();
    /// The same, for changes. It first swaps in a version that has been loaded, and carries out a reset. Throws Error
    /// if that version cannot run.
    [[nodiscard]] Lease lease();
    /// For what may be asked of it on any thread.
    [[nodiscard]] const engine::Engine& watched_engine() const { return engine_; }

    /// Runs frames on this thread, 1 / fps apart, and from then on leaves the running to the program. Blocks.
    void run_frames(std::int64_t count);
    /// Gives an input one of the program's arrays, compiling again if its layout is new. Blocks, and throws Error.
    void bind(const std::string& input, const engine::Array& array);
    /// Has it play by itself whenever it is in a viewer; or only lets the user start it.
    void follow_transport(bool playing);

    // Its results, in plugin_results.cpp. These block for a frame that is under way, and throw Error.
    /// About how large its state would be.
    [[nodiscard]] std::size_t state_bytes();
    [[nodiscard]] CapturedState capture_state();
    void save_state(const std::filesystem::path& file);
    enum class StateControls : std::uint8_t {
        saved,  ///< The parameters and the frame rate become the state's.
        kept,
    };
    /// Returns warnings. If it throws, the run is as it was.
    std::vector<std::string> load_state(const std::filesystem::path& file, StateControls from = StateControls::saved);
    [[nodiscard]] HostArray read_values(const std::string& picture);
    /// Every frame's measures since the start.
    [[nodiscard]] std::string measures_csv() const;

    void start(std::function<void()> notify, double fps) override;
    void stop() override;
    void set_window(Extent size) override;
    void point(const Pointing& pointing) override;
    void reset() override;
    void tune() override;

private:
    /// What one frame is to do.
    struct Turn {
        engine::Run run = engine::Run::frame;
        bool resets = false;
        bool tunes = false;
        bool profiles = false;
        bool is_timed = false;
        /// A run from the start, or the program's, has the bits of a render.
        bool waits_for_special = false;
    };

    void require_loaded() const;

    // Loading, in plugin_loading.cpp.
    void watch_files();
    void deliver(engine::Reloader::Outcome outcome);
    void adopt_offered();
    void publish_notes();
    void follow_inspection();
    /// How long the next frame must wait, to leave the cores to a compile. Needs the lock.
    [[nodiscard]] double rest_for_compiler_ms() const;
    /// After frames that took this long. Needs the lock.
    void note_busy_ms(double busy_ms);

    // Running free, in plugin_free_running.cpp. The const ones, and those that take it, need the lock.
    [[nodiscard]] plugin::Rate rate() const { return controls.rate.value_or(status.rate); }
    [[nodiscard]] bool runs_free() const;
    [[nodiscard]] bool is_picture_due() const;
    void keep_running_free();
    void take_free_turn(const Lease& engine);
    void run_batch(Lock& lock, std::int64_t count);
    void post_picture(Lock& lock);

    // Running.
    [[nodiscard]] double rest_ms() override;
    void work(Lock& lock) override;
    [[nodiscard]] bool is_busy(bool has_work_in_hand) const override;
    [[nodiscard]] bool replaces_offer() const override;
    void after_edit() override { free_thread_woken_.notify_all(); }
    [[nodiscard]] bool wants_frame() const;
    /// How many more may run before it must pause or end.
    [[nodiscard]] std::int64_t frames_allowed() const;
    void pause_if_due();
    /// Whether a redraw would only repeat what the engine has. Needs the engine and the lock.
    [[nodiscard]] bool has_current_frame();
    /// To the next frame, 1 / fps later.
    void advance(engine::FrameInput& input) const;
    [[nodiscard]] Turn next_turn(bool advances, bool by_wall_clock);
    [[nodiscard]] Specializing specializing_state() const;
    void run(const Turn& turn);
    /// Once for each version, after its first whole frame.
    void check_first_frame();
    /// Needs the engine and the lock.
    void update_warnings();
    void run_tuner();
    void profile();
    void play(const Lease& engine);
    void note_failure(const std::exception& error);

    // Offering pictures, in plugin_pictures.cpp.
    /// The screen, or the inspected buffer, as the engine has it.
    [[nodiscard]] Offer engine_offer(const std::string& inspected);
    void fill_frame(const Offer& offered, bool is_inspected, bool is_moving);
    void copy_for_viewer();
    void offer_copy();

    engine::Request request_;
    bool shows_bytes_;  ///< The screen is stored for display, except while it is inspected.
    backend::Opened opened_;
    engine::Loader loader_;
    double start_time_;
    double fps_;

    /// Whoever wants the engine holds the first while waiting for the second, so that a tight loop starves nobody.
    std::mutex engine_turn_;
    std::mutex engine_use_;
    engine::Engine engine_;
    // These go with the engine.
    engine::Meter meter_{engine_};
    SideStreams engine_streams_;
    engine::FrameInput running_;
    bool has_run_input_ = false;                ///< The last thing done to the engine was to run `running_`.
    std::optional<double> unchecked_frame_ms_;  ///< How long the frame took, if it is the first.
    bool is_checked_ = false;
    bool knows_redraws_ = false;
    std::vector<std::string> first_frame_warnings_;

    // Under the source's lock.
    std::shared_ptr<const engine::CompiledPlugin> newest_;
    std::shared_ptr<const engine::CompiledPlugin> offered_;
    SetUp pending_set_up_;
    MeasureLog measure_log_;
    std::vector<std::string> set_up_warnings_;
    bool has_run_ = false;
    bool reset_due_ = false;
    bool faulted_ = false;
    bool lends_buffers_ = false;
    bool keeps_last_frame_ = false;
    bool was_run_by_program_ = false;
    bool is_loading_ = false;
    double rested_at_ms_ = 0;  ///< On `free_clock_`.

    // Also under the lock, for running free.
    bool is_free_thread_wanted_ = false;
    bool is_unposted_ = false;  ///< The engine has something newer than the last copy.
    bool has_post_ = false;     ///< That copy has yet to be offered.
    bool is_unshown_ = false;   ///< The engine's own buffers have not been offered since it ran free.
    Pacer pacer_;
    Stopwatch free_clock_;
    std::condition_variable free_thread_woken_;
    std::thread free_thread_;

    FrameCopy copy_;
    // The source's thread has this.
    std::shared_ptr<const Description> inspected_version_;

    std::mutex reloader_mutex_;  ///< Also for `request_` and `loader_`.
    bool has_tried_loading_ = false;
    std::optional<engine::Reloader> reloader_;
};

}  // namespace easel::source
