#pragma once

#include "api/viewer_setup.h"
#include "fault_watch.h"
#include "output_relay.h"
#include "recovery_state.h"

namespace easel::app {

/// What `easel` puts around a Viewer: the plugin that the flags name, which can be exchanged for another; the watch for
/// faults; and kernels' printf in the log.
class Workspace {
public:
    /// After a fault, it goes on from `recovery`, which it keeps up to date in any case, unless that is null. If it
    /// `waits_for_save`, a plugin that does not load is no error.
    Workspace(const Flags& flags, plugin::ScreenStorage storage, FaultPolicy faults, RecoveryState* recovery,
              bool waits_for_save);

    [[nodiscard]] source::PluginSource& plugin() const { return *plugin_; }
    [[nodiscard]] bool follows_fault() const { return follows_fault_; }

    /// Shows the plugin until the user leaves or a signal asks to, and then saves `--save-preset`. `setup` has what is
    /// particular to the window or the browser. Throws Error.
    void show(detail::ViewerSetup setup);

private:
    void watch_plugin();
    /// Opens a path or a gallery name, which compiles in the background. It waits for the frame that is under way.
    /// Throws Error, and then the open plugin stays.
    void open(control::Session& session, const std::string& plugin, const std::vector<std::string>& inputs = {});
    /// Does what a dropped file calls for: a plugin is opened, and a preset loaded. Any other file replaces the
    /// plugin's first input, or if it has none, opens in a gallery plugin that suits it. Returns what to tell the user.
    std::string open_file(control::Session& session, const std::filesystem::path& file);
    std::string open_data(control::Session& session, const std::filesystem::path& file);
    /// A shell command that opens the plugin as it is now.
    [[nodiscard]] std::string command_line() const;

    bool follows_fault_;
    std::optional<std::int64_t> frames_;
    /// Those that the open plugin runs under, with the inputs that it has been given since.
    Flags flags_;
    plugin::ScreenStorage storage_;
    FaultPolicy faults_;
    RecoveryState* recovery_;
    SharedPlugin plugin_;
    std::optional<FaultWatch> fault_watch_;
    source::Controls saved_;
};

}  // namespace easel::app
