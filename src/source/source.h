#pragma once

#include <atomic>
#include <condition_variable>
#include <thread>

#include "backend/device.h"
#include "core/notifier.h"
#include "source/description.h"
#include "source/inspection.h"
#include "source/series.h"

namespace easel::source {

/// What a viewer sets. The source is their one owner; everyone else has a copy to read.
struct Controls {
    engine::FrameInput input;  ///< The source moves its time and frame on.
    /// The viewer has said how much room there is. A plugin does not run by itself until then.
    bool has_window = false;
    /// Play, Pause, Step and Reset act on it.
    bool follows_transport = true;
    bool playing = true;
    /// A fault that must not be run into again: nothing is launched until this is cleared, or a step is asked for.
    std::string halted_by;
    /// A saved state from before a fault, until the user has loaded one or declined it.
    std::filesystem::path offered_state;
    /// Time moves by `dt` a frame, and no frame past this number is run.
    std::optional<std::int64_t> last_frame;
    /// It pauses when this many frames have run since the start or a reset. Until then, time moves by `dt` a frame.
    std::optional<std::int64_t> until;
    std::optional<plugin::Rate> rate;  ///< Without one, the plugin's own.
    double speed = 1;                  ///< Seconds of `time` for each second on the wall, unless it moves by `dt`.
    std::map<std::string, PictureSettings, std::less<>> pictures;
    std::string inspected;  ///< The picture whose values are wanted, if any.
    bool profiling = false;

    [[nodiscard]] PictureSettings settings_of(std::string_view picture) const;
};

struct StepProfile {
    plugin::Launch shape;
    std::optional<backend::KernelUsage> usage;
};

struct PassProfile {
    std::string name;
    bool once = false;
    /// Of its last run. There is none if it has only been skipped, while paused.
    std::optional<double> elapsed_ms;
    std::vector<StepProfile> steps;
};

enum class Specializing : std::uint8_t {
    off,
    waiting,  ///< The general build runs until the values rest, and the specialized one has compiled.
    on,
    failed,  ///< A warning says why.
};

using Lines = std::shared_ptr<const std::vector<std::string>>;

/// What a viewer shows.
struct Status {
    /// A plugin's file, which also names its presets, screenshots and recordings. Empty for a program's own arrays.
    std::filesystem::path file;
    std::string device;
    std::optional<int> cuda_device;
    /// Why it does not run on CUDA, with the fix; empty if it does, or was not meant to.
    std::string fallback_reason;
    /// It has a `time` and kernels, which can be reset, moved, profiled and tuned.
    bool has_clock = false;
    /// Of its picture, if that is known before it runs.
    std::optional<Extent> fixed_size;
    plugin::Rate rate;  ///< The plugin's own.
    /// Which parts a plugin's legend will have, so that there is room for them from the first frame.
    std::shared_ptr<const figure::Legend> legend;

    std::shared_ptr<const Description> description;  ///< Null until it has loaded.
    Extent size{0, 0};
    double kernel_ms = 0;
    /// Why the newest version is not the one that runs.
    std::string load_error;
    /// Why the last frame did not run, or cannot be shown.
    std::string frame_error;
    bool compiling = false;
    /// A frame that the viewer asked for is under way, or waiting to be taken.
    bool busy = false;
    std::vector<std::string> warnings;
    /// For the log: what was guessed about this version, and what the last tuning found.
    Lines notes;
    Lines tunings;
    bool is_quiet = false;  ///< The notes are not to be printed.
    bool tuning = false;
    Specializing specializing = Specializing::off;  ///< As of the last frame.
    /// Labels with their values, for the panel.
    std::vector<std::pair<std::string, std::string>> texts;
    std::vector<Series> plots;
    /// The share that is done, of a job that ends by itself.
    std::optional<double> progress;
    std::string outcome;  ///< How that job ended, once it has.
    /// The file that its state was last saved to, or loaded from.
    std::filesystem::path last_state;
    /// Of the inspected picture.
    std::shared_ptr<const Snapshot> snapshot;
    /// While profiling: the last frame's passes.
    std::vector<PassProfile> passes;
    /// Grows with every change.
    std::uint64_t version = 0;
};

/// The pointer and the keys, as one source sees them.
struct Pointing {
    engine::Pointer pointer;
    std::string_view picture;
    std::array<double, 2> element{};  ///< In that picture's stored columns and rows, and never outside them.
    int tile = 0;
};

/// Whether a position, as fractions of a rectangle, lies on it.
[[nodiscard]] constexpr bool is_inside(std::array<double, 2> position) {
    return position[0] >= 0 && position[0] < 1 && position[1] >= 0 && position[1] < 1;
}

using Frame = std::span<const NamedPicture>;

/// Something to look at: named pictures, with controls and a status. While it is in a viewer, a thread of its own gets
/// a frame ready, offers it, and rests until the viewer has taken it. Any thread may call these, and unless they say
/// so, none waits for a kernel.
class Source {
public:
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;
    /// A derived class must have called `stop`.
    virtual ~Source() = default;

    /// `notify` is called from other threads whenever there is a frame or a new status. A source that does not wait for
    /// the viewer offers `fps` frames a second at most. Throws Error if it has been started already.
    virtual void start(std::function<void()> notify, double fps);
    /// Waits for the frame that is under way. It may be started again.
    virtual void stop();

    [[nodiscard]] bool is_in_viewer() const { return is_started_; }

    /// Changes the controls. While paused, the picture is drawn again.
    void edit(const std::function<void(Controls&)>& change);
    /// Both reuse the memory of `out`.
    void get(Controls& out) const;
    void get(Status& out) const;

    /// The room that there is for each of its pictures, in pixels.
    virtual void set_window(Extent size);
    /// Its viewer has ended, so it plays no more until another gives it room.
    void lose_window();
    virtual void point(const Pointing& pointing) = 0;
    /// The user is sending the camera home, so a home that follows the data should do so now.
    virtual void find_home() {}
    /// Pauses, and lets one frame run.
    void step();
    // These do nothing without a clock.
    virtual void reset() {}
    virtual void tune() {}

    enum class Wanted : std::uint8_t {
        new_frame,
        any_frame,  ///< The last one will do, if the source still has it.
    };
    /// The one hand-over: lends a frame to `use`, which is told whether it is new, and then lets the source go on.
    /// Work that `use` queues on a picture's stream may outlast it. False if there is none within `patience_ms`.
    bool lend(const std::function<void(Frame, bool is_new)>& use, Wanted wanted = Wanted::new_frame,
              double patience_ms = 0);

protected:
    using Lock = std::unique_lock<std::mutex>;

    Source(Controls first_controls, Status first_status)
        : controls(std::move(first_controls)), status(std::move(first_status)) {}

    // These two run on the source's thread, with the lock.
    /// How long until there may be work: 0 if there is some now, and infinite if only a change could bring any.
    [[nodiscard]] virtual double rest_ms() = 0;
    /// Releases the lock for whatever takes time. The last frame is not lent meanwhile, nor again unless it says so.
    virtual void work(Lock& lock) = 0;

    /// Whether `work` has something newer than the frame that the viewer has yet to take.
    [[nodiscard]] virtual bool replaces_offer() const { return false; }
    /// Called after each `edit`, without the lock.
    virtual void after_edit() {}

    // These need the lock.
    /// Lets the viewer borrow `frame`. Unless it is new, that is only for a viewer that asks for any frame.
    void offer(bool is_new);
    /// Waits until the frame is not lent, and takes it back.
    void withdraw(Lock& lock);
    /// Lends the frame to a caller other than the viewer, once `is_current` holds. Until then it has the thread go on,
    /// as if the viewer were taking frames. Returns false if the source has none.
    bool lend_when(Lock& lock, const std::function<bool()>& is_current, const std::function<void(Frame)>& use);
    /// Has the thread look for work, unless it will soon anyway.
    void wake();
    [[nodiscard]] double period_ms() const { return period_ms_; }
    /// How long until the timetable has room for another frame.
    [[nodiscard]] double next_offer_in_ms() const { return std::max(0.0, next_offer_ms_ - clock_.elapsed_ms()); }
    /// How long the frame has been waiting for the viewer; 0 if it is not.
    [[nodiscard]] double offered_for_ms() const { return is_offered_ ? clock_.elapsed_ms() - offered_at_ms_ : 0; }
    /// How long ago the viewer last tried to borrow a frame.
    [[nodiscard]] double asked_ago_ms() const { return clock_.elapsed_ms() - asked_at_ms_; }
    /// The frame that is waiting is too old to be worth showing. Of two in a row the second stays, so that the slowest
    /// viewer gets some.
    void expire_offer();
    /// Whether the viewer is waiting on it.
    [[nodiscard]] virtual bool is_busy(bool /*has_work_in_hand*/) const { return false; }

    mutable std::mutex mutex;
    std::condition_variable changed;
    Controls controls;
    Status status;
    /// `work` fills it, and needs no lock for that.
    std::vector<NamedPicture> frame;
    bool was_edited = false;
    int steps_due = 0;
    /// Runs only while the source is playing.
    Stopwatch play_clock;
    SideStreams streams;
    Inspector inspector{streams};
    Notifier notify_viewer;

private:
    void loop();
    void lend_now(Lock& lock, const std::function<void()>& use);

    std::atomic<bool> is_started_ = false;
    bool stopping_ = false;
    bool is_working_ = false;
    bool is_asleep_ = false;
    bool has_frame_ = false;
    bool is_offered_ = false;
    bool is_lent_ = false;
    int impatient_ = 0;  ///< Callers of `lend_when`.
    double period_ms_ = 0;
    Stopwatch clock_;
    double next_offer_ms_ = 0;
    double offered_at_ms_ = 0;
    double asked_at_ms_ = -INFINITY;
    bool offer_may_expire_ = true;
    std::mutex stopping_mutex_;
    std::thread thread_;
};

}  // namespace easel::source
