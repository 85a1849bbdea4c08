#include "control/preferences.h"

#include <algorithm>
#include <cmath>

#include "core/files.h"
#include "plugin/toml_table.h"

namespace easel::control {
namespace {

const std::vector<std::string> tab_names{"controls", "gallery", "inspect", "profile", "log"};
const std::vector<std::string> resolution_names{"window", "scaled", "fixed"};

fs::path file() { return state_folder() / "window.toml"; }

Extent read_size(const plugin::Value& value) {
    if (value.items.size() != 2) plugin::fail_at(value.where, "\"{}\" must be [width, height]", value.key);
    return {plugin::as_integer(value.items[0], 1, 16384), plugin::as_integer(value.items[1], 1, 16384)};
}

}  // namespace

Preferences Preferences::load() {
    Preferences read;
    try {
        if (!fs::exists(file())) return read;
        // Keys from a later release are passed over.
        for (const plugin::Value& item : plugin::parse_toml(read_file(file()), file()).items) {
            if (item.key == "window") read.window = read_size(item);
            if (item.key == "panel") read.panel = plugin::as_boolean(item);
            if (item.key == "panel_width")
                read.panel_width = std::clamp(plugin::as_integer(item, 1, 16384), least_panel_width, most_panel_width);
            if (item.key == "all_digits") read.all_digits = plugin::as_boolean(item);
            if (item.key == "vsync") read.vsync = plugin::as_boolean(item);
            if (item.key == "tab") read.tab = static_cast<Tab>(plugin::as_choice(item, tab_names));
            if (item.key == "resolution")
                read.resolution = static_cast<Resolution>(plugin::as_choice(item, resolution_names));
            if (item.key == "scale") read.scale = std::clamp(plugin::as_number(item), 0.05, 4.0);
            if (item.key == "fixed") read.fixed = read_size(item);
            if (item.key == "record_real_time") read.records_real_time = plugin::as_boolean(item);
        }
    } catch (const std::runtime_error& error) {
        fmt::print(stderr, "warning: the window starts with its defaults, because of {}\n", error.what());
        return {};
    }
    return read;
}

void Preferences::save() const {
    try {
        fs::create_directories(state_folder());
        write_file(
            file(),
            fmt::format(
                "version = 1\nwindow = [{}, {}]\npanel = {}\nvsync = {}\ntab = \"{}\"\nresolution = "
                "\"{}\"\nscale = {}\nfixed = [{}, {}]\nrecord_real_time = {}\npanel_width = {}\nall_digits = {}\n",
                window.width, window.height, panel, vsync, tab_names[static_cast<std::size_t>(tab)],
                resolution_names[static_cast<std::size_t>(resolution)], scale, fixed.width, fixed.height,
                records_real_time, panel_width, all_digits));
    } catch (const std::runtime_error& error) {
        fmt::print(stderr, "warning: the window's state was not kept: {}\n", error.what());
    }
}

Extent Preferences::resolution_for(Extent room) const {
    if (resolution == Resolution::fixed) return fixed;
    const double factor = resolution == Resolution::scaled ? scale : 1;
    const auto side = [&](int pixels) { return std::max(1, static_cast<int>(std::lround(pixels * factor))); };
    return {side(room.width), side(room.height)};
}

}  // namespace easel::control
