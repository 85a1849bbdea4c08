#pragma once

// The JSON that a page sends; docs/protocol.md lists it.

#include <variant>

#include "web/download.h"
#include "web/upload.h"

namespace easel::web {

/// Something to do to the session. It throws Error if it does not suit the plugin.
using Action = std::function<void(control::Session&)>;
/// The same, by way of the program around the viewer. It returns what to tell the user.
using ProgramAction = std::function<std::string(control::Session&, const control::Commands&)>;

struct Resize {
    Extent size;
    bool refit = false;  ///< The user chose a resolution, so even a plugin with buffers takes it.
};

/// The topics that a viewer gets only while it shows them.
struct Watch {
    bool profile = false;
    bool log = false;
    bool inspector = false;
    bool gallery = false;
};

struct ChoosePictures {
    PictureMode mode = PictureMode::automatic;
    bool decodes_video = false;
};

enum class Cancel : std::uint8_t { upload, download };
struct AskForCommandLine {};
struct Close {};

using Command = std::variant<Action, ProgramAction, control::PointerEvent, Resize, Watch, ChoosePictures, Download,
                             UploadRequest, Cancel, AskForCommandLine, Close>;

/// Throws Error, with the field and what would work.
[[nodiscard]] Command parse_command(const std::string& text);

/// Whether a viewer who only watches may send it. Of those, the size and the pointer then change nothing.
[[nodiscard]] bool is_for_watchers(const Command& command);

}  // namespace easel::web
