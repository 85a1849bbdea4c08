// A run's whole state as an .npz file, from which it goes on with the same bits.
#pragma once

#include "engine/engine.h"
#include "io/npz.h"
#include "source/description.h"

namespace easel::source {

/// The state format that this release writes and the newest it reads.
inline constexpr int state_version = 1;

/// How far a run has come.
struct RunPosition {
    engine::FrameInput input;  ///< Of the last frame that ran, wholly or in part.
    /// If a render stopped within that frame: how many of its samples had run.
    int samples = 0;
    double start_time = 0;
    double fps = 60;

    [[nodiscard]] std::int64_t whole_frames() const { return input.frame + (samples > 0 ? 0 : 1); }
    /// The time of frame 0 from which, at `rate` frames a second, the frames would have come to this one's time.
    [[nodiscard]] double start_time_at(double rate) const;
};

/// A copy in host memory, so that the engine can go on while it is written.
class CapturedState {
public:
    /// At least one frame must have run. Blocks, and throws Error.
    CapturedState(engine::Engine& engine, const RunPosition& position);

    /// The file appears whole or not at all. Blocks, and throws Error.
    void save(const std::filesystem::path& file) const;
    [[nodiscard]] std::int64_t frame() const { return frame_; }

private:
    std::int64_t frame_;
    std::vector<std::pair<std::string, HostArray>> arrays_;
};

/// Every member throws Error, with the file's name.
class StateFile {
public:
    explicit StateFile(const std::filesystem::path& file);

    /// Its input has no parameters, view or camera.
    [[nodiscard]] const RunPosition& position() const { return position_; }
    /// The name of the plugin's file.
    [[nodiscard]] const std::string& plugin_name() const;
    [[nodiscard]] std::vector<std::string> param_names() const;
    /// Gives `input` the saved parameters, view, camera and size. Returns warnings.
    std::vector<std::string> apply_controls(const Description& of, engine::FrameInput& input) const;
    /// Otherwise the screen is stored in another way there, and has to be drawn again.
    [[nodiscard]] bool has_screen_for(const plugin::Plan& plan) const;

    /// Puts the engine as it was. `next` is the input that it goes on with, whose changed parameters then have their
    /// usual effects. If the state does not fit, or is damaged, the engine is left as it is. Returns warnings. Blocks.
    std::vector<std::string> restore(engine::Engine& engine, const engine::FrameInput& next) const;

private:
    struct Contents;
    [[nodiscard]] Contents read_contents(engine::Engine& engine, const std::vector<Layout>& layouts) const;

    std::string name_;
    io::Npz archive_;
    std::string preset_;
    plugin::Value header_;
    RunPosition position_;
};

/// Throws Error, with the cause, if the plugin keeps something that a state cannot hold.
void require_savable(const plugin::Plan& plan);
/// About how large its state would be.
[[nodiscard]] std::size_t state_bytes(engine::Engine& engine);

/// Throws Error for a name that does not end in .npz, cannot be written, or is taken by another kind of file.
void check_state_place(const std::filesystem::path& file);
/// If `file` is the state of another plugin, or of a run that got further than `frames`, gives it another name, so
/// that a save loses nothing. Returns what to tell the user, if it did. Throws Error.
[[nodiscard]] std::string set_aside_other_run(const std::filesystem::path& file, const plugin::Plan& plan,
                                              std::int64_t frames);
[[nodiscard]] bool is_state_file(const std::filesystem::path& file);

}  // namespace easel::source
