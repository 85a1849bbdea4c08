#include "engine/data_file.h"

#include <algorithm>
#include <cmath>

#include "compile/assets.h"
#include "core/display.h"
#include "core/numbers.h"
#include "core/option_names.h"
#include "core/text.h"
#include "io/video_index.h"

namespace easel::engine {
namespace {

/// A built-in plugin, and what to lay over its settings.
struct Presentation {
    std::string viewer;
    std::string summary;  ///< Follows "is shown as".
    std::vector<std::string> display_lines;
    std::vector<std::string> arg_lines;
    std::map<std::string, plugin::Numbers> defaults;
};

plugin::Settings viewer_settings(const std::string& viewer) {
    return plugin::read_settings(compile::unpack_assets() / "assets/viewers" / (viewer + ".cu"));
}

/// The same, with `file` as the input, unless they give it another.
plugin::Overrides with_data(plugin::Overrides overrides, const fs::path& file) {
    overrides.inputs.insert(overrides.inputs.begin(), {data_input_name, {shown_path(file)}, file});
    return overrides;
}

plugin::ResourceSettings& data_resource(plugin::Settings& settings) {
    return *std::ranges::find(settings.resources, data_input_name, &plugin::ResourceSettings::name);
}

/// The least and the greatest finite number of all the channels; 0 for both if there is none.
ValueRange finite_ends(const HostArray& array) {
    ValueRange ends{INFINITY, -INFINITY};
    for (int channel = 0; channel < array.format().channels; ++channel) {
        const ValueRange found = finite_range(array.bytes().data(), array.layout(), {.channel = channel});
        ends = {std::min(ends.low, found.low), std::max(ends.high, found.high)};
    }
    return ends.low <= ends.high ? ends : ValueRange{0, 0};
}

/// The keys of `axes` for an axis of `count` elements, whose centres are at 0, at the spacing, and so on.
std::string axis_keys(const ReadResult& read, std::size_t axis, int count, std::string_view index_name) {
    const char name = axis == 0 ? 'x' : 'y';
    const bool has_spacing = axis < read.spacing.size();
    const double step = has_spacing ? read.spacing[axis] : 1;
    std::string label = has_spacing ? std::string{name} : std::string(index_name);
    if (has_spacing && !read.units[axis].empty()) label += " (" + read.units[axis] + ")";
    return fmt::format("{0} = [{1:.17e}, {2:.17e}], {0}_label = {3}", name, -0.5 * step, (count - 0.5) * step,
                       plugin::toml_quote(label));
}

std::string plane_axes(const ReadResult& read) {
    const Extent extent = read.array.extent();
    return fmt::format("axes = {{ {}, {} }}", axis_keys(read, 0, extent.width, "column"),
                       axis_keys(read, 1, extent.height, "row"));
}

Presentation as_curve(const ReadResult& read) {
    const auto [low, high] = finite_ends(read.array);
    const double margin = high > low ? high / 20 - low / 20 : std::max(std::abs(high) / 20, 0.5);
    const auto finite = [](double value) {
        return std::clamp(value, range_of(Scalar::f64).lowest, range_of(Scalar::f64).highest);
    };
    const std::string edges = fmt::format("[{:.17e}, {:.17e}]", finite(high + margin), finite(low - margin));
    const auto count = static_cast<int>(read.array.extent().count());
    return {.viewer = "curve",
            .summary = read.array.format().channels == 1 ? "a line" : "a line for each channel",
            .display_lines = {fmt::format("axes = {{ {}, y = {}, y_label = \"value\" }}",
                                          axis_keys(read, 0, count, "index"), edges)},
            .arg_lines = {"edges = " + edges}};
}

Presentation as_volume(const ReadResult& read) {
    const auto [width, height, depth] = read.array.extent();
    const bool is_scalar = read.array.format().channels == 1 || read.is_grey;
    plugin::Numbers spacing{1, 1, 1};
    std::string voxels = "cubes for voxels, as it gives no spacing";
    if (read.spacing.size() == 3) {
        std::vector<std::string> sides;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            spacing[axis] = read.spacing[axis] / std::ranges::min(read.spacing);
            sides.emplace_back(trim(fmt::format("{:g} {}", read.spacing[axis], read.units[axis])));
        }
        voxels = "voxels of " + join(sides, " x ");
        if (std::ranges::count(read.units, read.units[0]) < 3) {
            spacing = {1, 1, 1};
            voxels = fmt::format("cubes for voxels, as the units of its spacing differ ({})", join(sides, " x "));
        }
    }
    const double steps = std::clamp(std::max({width, height, depth}), 96, 384);
    return {.viewer = "voxels",
            .summary = fmt::format("a volume{}, with {}", is_scalar ? "" : " of its elements' lengths", voxels),
            .defaults = {{"show", {is_scalar ? 1.0 : 0.0}}, {"spacing", spacing}, {"steps", {steps}}}};
}

Presentation as_colours(const ReadResult& read) {
    Presentation shown{.viewer = "picture", .summary = "a picture"};
    if (!read.spacing.empty() || !read.is_image) shown.display_lines.push_back(plane_axes(read));
    const Format format = read.array.format();
    if (read.is_image || format.encoding != Encoding::plain) {
        if (format.channels == 4) shown.display_lines.emplace_back("alpha = true");
        return shown;
    }
    const auto [low, high] = finite_ends(read.array);
    if (format.scalar == Scalar::u8) {
        shown.summary += ", with 255 as white";
        shown.display_lines.emplace_back("range = [0, 255]");
    } else if (low < 0 || high > 1) {
        shown.summary += ", with its least value as black and its greatest as white";
        shown.display_lines.emplace_back("range = \"auto\"");
    }
    if (format.channels == 4) shown.summary += "; its fourth channel is not shown";
    return shown;
}

Presentation choose_presentation(const ReadResult& read, const fs::path& file) {
    const auto [extent, dimensions, format] = read.array.layout();
    // A table has no other way to hold a list of numbers.
    const bool is_table = is_one_of(lowercase(file.extension().string()), {".csv", ".tsv", ".txt", ".mtx"});
    if (dimensions == 1 || (is_table && std::min(extent.width, extent.height) == 1)) return as_curve(read);
    if (extent.depth > 1) return as_volume(read);
    if (format.channels >= 3 && !read.is_grey) return as_colours(read);
    Presentation shown{.viewer = "field", .summary = "a colour for each value", .display_lines = {plane_axes(read)}};
    if (read.is_grey) {
        shown.summary = "a grey for each value";
        shown.display_lines.emplace_back("colormap = \"grey\"");
    } else if (format.channels == 2) {
        shown.viewer = "vectors";
        shown.summary = "a colour for the length of each element";
    }
    if (read.spacing.size() >= 2 && std::abs(read.spacing[0] / read.spacing[1] - 1) > 1e-3)
        shown.summary += "; its elements are drawn square, and the axes have their spacing";
    return shown;
}

/// The file's own numbers, wherever the plugin can take them.
Format format_for(const Presentation& shown, const ReadResult& read) {
    const Format own = read.array.format();
    const int channels = read.is_grey ? 1 : own.channels;
    // A volume's levels are relative, and a grey picture's are shown as they are stored.
    const bool holds_fractions = own.encoding != Encoding::plain && !read.is_grey && shown.viewer != "voxels";
    const bool needs_floats = shown.viewer == "picture" || own.scalar == Scalar::f16 || holds_fractions ||
                              (shown.viewer == "voxels" && needs_double(own.scalar));
    return {needs_floats ? Scalar::f32 : own.scalar, channels};
}

std::vector<std::string> type_defines(const Presentation& shown, Format format) {
    if (shown.viewer == "picture") {
        const std::string pixel = fmt::format("float{}", format.channels);
        return {"DATA_TYPE=" + pixel, "VALUE_TYPE=" + pixel, "DATA_CHANNELS=1"};
    }
    constexpr std::array names{"signed char", "unsigned char",      "short", "unsigned short", "int",   "unsigned",
                               "long long",   "unsigned long long", "",      "float",          "double"};
    return {fmt::format("DATA_TYPE={}", names.at(static_cast<std::size_t>(format.scalar))),
            needs_double(format.scalar) ? "VALUE_TYPE=double" : "VALUE_TYPE=float",
            fmt::format("DATA_CHANNELS={}", format.channels)};
}

plugin::Settings settings_for(const Presentation& shown, const fs::path& file, Format format,
                              const plugin::Overrides& overrides) {
    plugin::Settings settings = viewer_settings(shown.viewer);
    const auto keys_in = [&](const std::vector<std::string>& lines) {
        return plugin::parse_toml(join(lines, "\n"), shown_path(file)).items;
    };
    plugin::Overrides own{.args = keys_in(shown.arg_lines),
                          .display_keys = keys_in(shown.display_lines),
                          .defines = type_defines(shown, format)};
    settings.title = file.filename();
    own.display_keys.push_back({.kind = plugin::Value::Kind::text, .key = "title", .text = settings.title});
    // With ends of the user's own, the axes no longer count columns and rows.
    for (const plugin::Value& key : overrides.display_keys) {
        if (key.key == "axes" && std::ranges::count(key.items, "x", &plugin::Value::key) > 0)
            own.display_keys.push_back(keys_in({R"(axes = { x_label = "x", y_label = "y" })"})[0]);
    }
    plugin::apply(own, settings);
    for (const auto& [name, value] : shown.defaults)
        std::ranges::find(settings.params, name, &plugin::Param::name)->initial = value;
    plugin::apply(with_data(overrides, file), settings);
    data_resource(settings).format = format;
    return settings;
}

ReadResult read_data(const plugin::ResourceSettings& input) {
    try {
        ReadResult read = read_array(input.file, read_options(input));
        const Format own = read.array.format();
        if (own.channels > 4)
            fail("{}: it has {} channels; up to 4 can be shown", shown_path(input.file), own.channels);
        return read;
    } catch (const Error& error) {
        if (!contains(error.what(), "`size`") && !advises_an_option(error.what())) throw;
        const std::string example = advises_an_option(error.what()) ? "data.skip_rows=1" : "data.size=64x64x64";
        fail("{}; give such settings as in {}", error.what(), option_text(Option::input_setting, example));
    }
}

}  // namespace

bool is_data_file(const fs::path& file) {
    return !is_one_of(lowercase(file.extension().string()), {".cu", ".cuh", ".cl", ".toml", ".c", ".cc", ".cpp", ".cxx",
                                                             ".h", ".hpp", ".py", ".glsl", ".frag"});
}

plugin::ResourceSettings data_input(const fs::path& file, const plugin::Overrides& overrides) {
    plugin::Settings settings = viewer_settings("field");
    plugin::apply(with_data({.inputs = overrides.inputs, .resource_keys = overrides.resource_keys}, file), settings);
    const plugin::ResourceSettings& input = data_resource(settings);
    if (input.bound) fail("{} is shown as it is in the file, so \"data\" cannot take an array", shown_path(file));
    return input;
}

OpenedData open_data_file(const fs::path& file, const plugin::Overrides& overrides) {
    const plugin::ResourceSettings input = data_input(file, overrides);
    const std::string name = shown_path(input.file);
    if (io::is_video(input.file)) {
        const Format pixel{Scalar::f32, 4};
        return {settings_for({.viewer = "picture"}, input.file, pixel, overrides), read_input(input, pixel),
                name + " is a video, not a plugin, so it is played"};
    }
    ReadResult read = read_data(input);
    const Presentation shown = choose_presentation(read, input.file);
    const Format format = format_for(shown, read);
    const Layout layout = read.array.layout();
    const Format own = read.is_grey ? Format{layout.format.scalar, 1, layout.format.encoding} : layout.format;
    OpenedData opened{.settings = settings_for(shown, input.file, format, overrides),
                      .guess = fmt::format("{} is data, not a plugin: {} {}, shown as {}", name,
                                           to_string(layout.extent, layout.dimensions), own.name(), shown.summary)};
    opened.contents = prepare_input(std::move(read), data_resource(opened.settings), format);
    return opened;
}

}  // namespace easel::engine
