#pragma once

#include "control/session.h"

namespace easel::control {

/// The open plugin, which can be exchanged for another without restarting. It belongs to one thread.
class Workspace {
public:
    Workspace(Options options, Launch launch, SessionOptions session_options);

    [[nodiscard]] Session& session() { return *session_; }
    [[nodiscard]] const Session& session() const { return *session_; }
    /// The flags that the open plugin runs under, with the inputs that it has been given since.
    [[nodiscard]] const Options& options() const { return options_; }
    /// Counts the times that the session has been replaced.
    [[nodiscard]] int generation() const { return generation_; }

    /// Opens a path or a gallery name, which compiles in the background. It waits for the frame that is under way.
    /// Throws Error, and then the open plugin stays.
    void open(const std::string& plugin, const std::vector<std::string>& inputs = {});

    /// Does what a file dropped on the window calls for: a plugin is opened, and a preset loaded. Any other file
    /// replaces the plugin's first input, or if it has none, opens in a gallery plugin that suits it. Returns what
    /// to tell the user. Throws Error.
    std::string open_file(const std::filesystem::path& file);

    /// A shell command that opens the plugin as it is now.
    [[nodiscard]] std::string command_line() const;

private:
    std::string open_data(const std::filesystem::path& file);

    Options options_;
    SessionOptions session_options_;
    std::optional<Session> session_;
    int generation_ = 0;
};

/// The flags that carry over from one plugin to another, with `plugin` and its `inputs`.
[[nodiscard]] Options options_for(const Options& earlier, const std::string& plugin,
                                  const std::vector<std::string>& inputs);

}  // namespace easel::control
