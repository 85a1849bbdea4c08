#pragma once

#include "flags.h"
#include "present/presenter.h"
#include "rows.h"

namespace easel::bench {

inline constexpr double frames_a_second = 60;
/// Frame k of every subject and baseline has the time k times this.
inline constexpr double frame_seconds = 1 / frames_a_second;

/// A plugin on an Engine, with no GL.
class Subject {
public:
    explicit Subject(const Flags& options, plugin::ScreenStorage storage = plugin::ScreenStorage::display);

    /// Queues the next frame.
    void queue();
    /// Runs the next frame. Blocks.
    void step();
    /// Times frames that are queued one behind another.
    [[nodiscard]] Figure measure_us(Effort effort = {});

    /// Times one pass, with all its repeats, by the device's clock.
    [[nodiscard]] Figure measure_pass_us(std::string_view name);

    /// The last frame's.
    [[nodiscard]] double time() const { return input_.time; }
    [[nodiscard]] const engine::FrameInput& input() const { return input_; }
    [[nodiscard]] double param(std::string_view name) const;
    /// A buffer, or the screen. Blocks.
    [[nodiscard]] HostArray read(std::string_view name = "screen");
    [[nodiscard]] engine::Engine& engine() { return engine_; }
    [[nodiscard]] const backend::Device& device() const { return engine_.device(); }

private:
    SharedPlugin plugin_;
    source::PluginSource::Lease lease_;
    engine::Engine& engine_;
    engine::FrameInput input_;
    std::int64_t frames_ = 0;
};

/// A plugin that plays by itself, whose pictures a Presenter draws into the bound framebuffer, as the window's are.
class ShownSubject {
public:
    /// A GL context must be current.
    ShownSubject(SharedPlugin opened, present::Path path);
    ShownSubject(const ShownSubject&) = delete;
    ShownSubject& operator=(const ShownSubject&) = delete;
    /// The plugin stops before the presenter frees anything.
    ~ShownSubject() { plugin_->stop(); }

    /// Waits for the next picture, and queues its draw.
    void show();
    /// The last picture's.
    [[nodiscard]] double time() const { return static_cast<double>(frames_ - 1) * frame_seconds; }

private:
    SharedPlugin plugin_;
    present::Presenter presenter_;
    std::int64_t frames_ = 0;
};

/// Draws the presenter's last picture at its own size, and sends GL on its way as a swap would.
void draw_and_flush(present::Presenter& presenter);

}  // namespace easel::bench
