#pragma once

// The JSON that the page and the server exchange; docs/remote.md lists it.

#include <variant>

#include "control/session.h"

namespace easel::web {

/// Something to do to the session. It throws Error if it does not suit the plugin.
using Action = std::function<void(control::Session&)>;

struct Resize {
    Extent size;
    bool refit = false;  ///< The user chose a resolution, so even a plugin with buffers takes it.
};

/// The topics that a viewer gets only while it shows them.
struct Watch {
    bool profile = false;
    bool log = false;
    bool inspector = false;
};

struct AskForCommandLine {};
struct Close {};

using Command = std::variant<Action, control::PointerEvent, Resize, Watch, AskForCommandLine, Close>;

/// Throws Error, with the field and what would work.
[[nodiscard]] Command parse_command(const std::string& text);

[[nodiscard]] std::string describe_plugin(const control::Session& session, bool has_command_line, bool may_close);
/// `picture_error` is why the last picture could not be sent, if it could not.
[[nodiscard]] std::string describe_problems(const control::Session& session, const std::string& picture_error);
[[nodiscard]] std::string describe_state(const control::Session& session, std::size_t viewers);
/// `area` is about the room that pages have for the picture.
[[nodiscard]] std::string describe_figure(const control::Session& session, Extent area);
[[nodiscard]] std::string describe_plots(const control::Session& session);
[[nodiscard]] std::string describe_value(const std::optional<control::Reading>& reading);
[[nodiscard]] std::string describe_inspector(const control::Session& session);
[[nodiscard]] std::string describe_profile(const control::Session& session);
[[nodiscard]] std::string describe_log(const control::Log& log);
/// A message that holds only `text`.
[[nodiscard]] std::string describe_text(std::string_view type, const std::string& text);

}  // namespace easel::web
