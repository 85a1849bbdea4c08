#pragma once

#include <map>

#include "control/handover.h"
#include "control/reporter.h"
#include "control/workspace.h"
#include "present/stage.h"
#include "web/encoder.h"
#include "web/messages.h"
#include "web/pointer_queue.h"

namespace easel::web {

/// The value under the pointer is what the code returned, so the screen is never narrowed to bytes.
inline constexpr plugin::ScreenStorage storage = plugin::ScreenStorage::exact;

/// One plugin, shown to every browser that connects. All of them see, and may change, the same session.
/// It belongs to the main thread.
class Service {
public:
    struct Setup {
        control::Options options;
        int quality = 85;
        engine::FaultPolicy faults;
        /// Kept up to date, for the process that follows a fault; null if none would.
        control::Handover* handover = nullptr;
    };

    /// The listener must outlive it. `fault` is what ended the last process, if anything did.
    Service(const Listener& listener, control::Launch launch, const std::string& fault, Setup setup);

    [[nodiscard]] const control::Session& session() const { return workspace_.session(); }

    /// Waits a moment at most for something to do, and does it. It never waits for a kernel or a viewer.
    void update();

private:
    struct Viewer {
        Watch watch;
        std::optional<Extent> size;
        std::uint64_t sized_at = 0;
        std::optional<std::array<double, 2>> pointer;
        std::optional<Reading> reading;
        std::map<Topic, std::string> told;
    };

    [[nodiscard]] control::Session& live() { return workspace_.session(); }
    void wake();
    void wait();
    void handle(const Event& event);
    void obey(ViewerId id, const Command& command);
    void follow_viewers();
    void take_picture();
    void send_picture(const Picture& picture);
    void tell_viewers();
    void save_handover();

    Setup setup_;
    std::mutex mutex_;
    std::condition_variable woken_;
    bool has_news_ = true;

    control::Log log_;
    control::Reporter reporter_{log_};
    Server server_;
    Encoder encoder_;
    Probe probe_;
    // The session's thread stops before the stage frees anything.
    std::optional<present::Stage> stage_;
    control::Workspace workspace_;

    std::map<ViewerId, Viewer> viewers_;
    PointerQueue pointers_;
    std::uint64_t resizes_ = 0;
    std::string picture_error_;
    std::string log_message_;

    Stopwatch clock_;
    double next_picture_ms_ = 0;
    /// When a picture was last looked for. Asking the clock again would miss a time that has passed since.
    bool was_too_early_ = false;
    double next_telling_ms_ = 0;
    Stopwatch since_picture_;
    Stopwatch since_log_;
};

}  // namespace easel::web
