#pragma once

#include "api/viewer_setup.h"
#include "fault_watch.h"
#include "kept_plugins.h"
#include "output_relay.h"
#include "recovery_state.h"
#include "state_keeper.h"

namespace easel::app {

/// What `easel` puts around a Viewer: the plugin that the flags name, which can be exchanged for another and gone
/// back to; the watch for faults; and kernels' printf in the log.
class Workspace {
public:
    /// After a fault, it goes on from `recovery`, which it keeps up to date in any case, unless that is null. If it
    /// `waits_for_save`, a plugin that does not load is no error.
    Workspace(const Flags& flags, plugin::ScreenStorage storage, FaultPolicy faults, RecoveryState* recovery,
              bool waits_for_save);

    [[nodiscard]] source::PluginSource& plugin() const { return *plugin_; }
    [[nodiscard]] bool follows_fault() const { return follows_fault_; }

    /// Shows the plugin until the user leaves or a signal asks to, and then saves `--save-state` and `--save-preset`.
    /// `setup` has what is particular to the window or the browser. Throws Error.
    void show(detail::ViewerSetup setup);

private:
    void watch_plugin();
    void finish(const std::string& preset);

    // These return what to tell the user. They throw Error, and then the open plugin stays.
    /// Opens a path or a gallery name, which compiles in the background; or goes back to it, if it is kept.
    std::string open(control::Session& session, const std::string& plugin);
    /// Opens a plugin or a data file, or loads a preset or a state.
    std::string open_file(control::Session& session, const std::filesystem::path& file);
    /// The same, except that a data file replaces the plugin's first input, if it has one.
    std::string drop_file(control::Session& session, const std::filesystem::path& file);
    std::string go_back(control::Session& session, std::size_t index, KeptPlugins::Turn turn);
    /// Stops the open plugin, which waits for the frame that is under way, keeps it, and shows `next`.
    std::string exchange(control::Session& session, KeptPlugins::Kept next, KeptPlugins::Turn turn);

    void close_kept(control::Session& session, std::size_t index);
    /// A shell command that opens the plugin as it is now.
    [[nodiscard]] std::string command_line() const;

    bool follows_fault_;
    bool remembers_files_ = false;
    std::optional<std::int64_t> frames_;
    /// Those that the open plugin runs under, with the inputs that it has been given since.
    Flags flags_;
    plugin::ScreenStorage storage_;
    FaultPolicy faults_;
    RecoveryState* recovery_;
    SharedPlugin plugin_;
    double shown_before_ms_ = 0;
    Stopwatch since_shown_;
    KeptPlugins kept_;
    std::optional<FaultWatch> fault_watch_;
    std::optional<StateKeeper> state_keeper_;
    source::Controls saved_;
};

}  // namespace easel::app
