#pragma once

#include <array>
#include <atomic>

#include "control/front_end.h"
#include "flags.h"

namespace easel::app {

/// What a process that a fault ends leaves for the next one. It lies in memory that both share, so it holds no
/// pointers, and it can be read whole however suddenly its writer stopped.
class RecoveryState {
public:
    using Geometry = control::WindowPlace;
    using Preferences = control::Preferences;

    /// The folder outlives every process that uses this.
    explicit RecoveryState(const std::filesystem::path& folder);

    /// From one thread. It allocates nothing, so it may be called every frame.
    void save(const Flags& flags, plugin::Language language, const source::Controls& controls, Geometry window,
              const Preferences& preferences, const std::filesystem::path& last_state);
    void set_fault(std::string_view message);

    [[nodiscard]] std::filesystem::path folder() const { return folder_.data(); }
    /// Empty unless a fault has ended a process.
    [[nodiscard]] std::string fault() const { return fault_.data(); }
    [[nodiscard]] bool has_state() const { return current_ >= 0; }
    // These need has_state.
    /// The command line's flags, with the plugin and inputs that were open last.
    [[nodiscard]] Flags flags(const Flags& original) const;
    [[nodiscard]] const Preferences& preferences() const { return state().preferences; }
    [[nodiscard]] plugin::Language language() const { return state().language; }
    [[nodiscard]] Geometry window() const { return state().window; }
    /// The plugin, halted, with the saved controls and its last state on offer. It is not compiled, so that a viewer
    /// comes back at once, and whether or not the file still compiles.
    [[nodiscard]] SharedPlugin resume(const Flags& flags, plugin::ScreenStorage storage) const;

private:
    struct Param {
        std::array<char, 256> name;
        std::size_t count;
        std::array<double, 16> value;
    };
    struct State {
        std::array<char, 4096> plugin;
        std::array<char, 4096> last_state;
        bool keeps_flags;
        std::size_t input_count;
        std::array<std::array<char, 4096>, 32> inputs;
        Preferences preferences;
        plugin::Language language;
        Geometry window;
        double time;
        std::int64_t frame;
        std::optional<plugin::Rate> rate;
        std::optional<std::int64_t> until;
        std::optional<plugin::View> view;
        std::optional<Orbit> camera;
        std::optional<bool> specialize;
        std::size_t param_count;
        std::array<Param, 1024> params;
    };

    [[nodiscard]] const State& state() const { return states_[current_]; }
    void restore(engine::FrameInput& input) const;

    std::array<char, 4096> folder_{};
    std::array<State, 2> states_{};
    std::atomic<int> current_ = -1;
    std::array<char, 8192> fault_{};
};

}  // namespace easel::app
