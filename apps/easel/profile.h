#pragma once

#include "fault_watch.h"
#include "figure.h"
#include "flags.h"

namespace easel::app {

struct LaunchProfile {
    std::string kernel;
    plugin::Launch shape;
    std::optional<backend::KernelUsage> usage;
};

struct PassProfile {
    std::string name;
    bool once = false;  ///< Then its time is that of one frame after a reset.
    Figure time_us;     ///< With all its repeats.
    std::vector<LaunchProfile> launches;
};

/// Where a plugin's frames spend their time.
struct Profile {
    std::string plugin;
    std::string device;
    Layout screen;
    int warm_up_frames = 0;
    Figure device_us;  ///< From the first pass's start to the last one's end.
    Figure wall_us;    ///< From queuing a frame to knowing that it is done.
    std::vector<PassProfile> passes;
};

/// Runs the plugin with no window, as it would run in one. Prints its guesses and warnings on standard error. Blocks.
/// Throws Error, or UsageError for a bad flag.
[[nodiscard]] Profile profile(const Flags& options, FaultPolicy faults);

/// Whole lines, and a whole document.
[[nodiscard]] std::string as_text(const Profile& profile);
[[nodiscard]] std::string as_json(const Profile& profile);

}  // namespace easel::app
