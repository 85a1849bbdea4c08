#pragma once

#include "control/handover.h"

namespace easel::web {

/// The value under the pointer is what the code returned, so the screen is never narrowed to bytes.
inline constexpr plugin::Audience audience = plugin::Audience::values;

/// What a server's process starts from. With an error or a fault, the launch is not compiled.
struct Opening {
    control::Launch launch;
    std::string error;  ///< A mistake that a save can mend.
    std::string fault;  ///< What ended the last process.
};

/// Compiles the plugin, or carries on from the handover, which may be null, after a fault. Throws Error for what no
/// save could mend: a wrong flag or preset, no such file, or no such device.
[[nodiscard]] Opening open_plugin(const control::Options& options, const control::Handover* handover);

}  // namespace easel::web
