#include "core/text.h"
#include "figure_text.h"
#include "profile.h"

namespace easel::app {
namespace {

std::string launch_text(const LaunchProfile& launch) {
    std::string text = fmt::format("    {}: grid {}, block {}", launch.kernel, plugin::to_string(launch.shape.grid),
                                   plugin::to_string(launch.shape.block));
    if (launch.shape.shared_bytes > 0) text += fmt::format(", {} shared bytes", launch.shape.shared_bytes);
    if (launch.usage)
        text +=
            fmt::format(", {} registers, {:.0f}% occupancy", launch.usage->registers, 100 * launch.usage->occupancy);
    return text + "\n";
}

}  // namespace

std::string as_text(const Profile& profile) {
    std::string text = fmt::format("{} on {}, {} {}\n", profile.plugin, profile.device,
                                   to_string(profile.screen.extent), profile.screen.format.name());
    const auto add_line = [&](const std::string& label, const Figure& figure) {
        text += fmt::format("{:32} {}\n", label, text_of(figure, "us"));
    };
    for (const PassProfile& pass : profile.passes) {
        add_line(fmt::format("  {}{}", pass.name, pass.once ? " (once)" : ""), pass.time_us);
        for (const LaunchProfile& launch : pass.launches) text += launch_text(launch);
    }
    add_line("frame, on the device", profile.device_us);
    add_line("frame, queued and waited for", profile.wall_us);
    return text + fmt::format("Medians, with the 10th to 90th percentiles, after {} frames of warm-up.\n",
                              profile.warm_up_frames);
}

std::string as_json(const Profile& profile) {
    Json passes = Json::array();
    for (const PassProfile& pass : profile.passes) {
        Json launches = Json::array();
        for (const auto& [kernel, shape, usage] : pass.launches) {
            launches.push_back({{"kernel", kernel},
                                {"grid", shape.grid},
                                {"block", shape.block},
                                {"shared_bytes", shape.shared_bytes},
                                {"registers", usage ? Json(usage->registers) : Json()},
                                {"occupancy", usage ? Json(usage->occupancy) : Json()}});
        }
        passes.push_back(
            {{"name", pass.name}, {"once", pass.once}, {"time_us", json_of(pass.time_us)}, {"launches", launches}});
    }
    const Json json{{"version", json_version},
                    {"plugin", profile.plugin},
                    {"device", profile.device},
                    {"size", {profile.screen.extent.width, profile.screen.extent.height}},
                    {"format", profile.screen.format.name()},
                    {"warm_up_frames", profile.warm_up_frames},
                    {"device_us", json_of(profile.device_us)},
                    {"wall_us", json_of(profile.wall_us)},
                    {"passes", passes}};
    return dump(json, 2) + "\n";
}

}  // namespace easel::app
