#include "engine/input.h"

#include <algorithm>

#include "core/option_names.h"
#include "core/text.h"
#include "engine/narrowing.h"
#include "engine/video_feed.h"
#include "io/decode.h"
#include "plugin/toml_table.h"

namespace easel::engine {
namespace {

InputContents open_video(const plugin::ResourceSettings& resource, const ReadOptions& options,
                         std::optional<Format> asked) {
    io::Input input{.name = shown_path(resource.file), .options = options};
    const io::VideoIndex video = io::open_video(input, resource.file);
    const Format format = asked.value_or(Format{Scalar::f32, 4});
    if (format.channels > 4) input.refuse("a video's pixels cannot be read as {}", format.name());
    const std::shared_ptr<Feed> feed = make_video_feed(video, [&](HostArray& array) { convert_input(array, format); });
    if (format.channels < 3) input.notes.push_back(dropped_colour_text(resource, format));
    const std::shared_ptr<const HostArray> first = feed->at(0).contents;
    return {first, feed, std::move(input.notes), {first->layout(), rgba8, true}};
}

std::string where_options_go(const plugin::ResourceSettings& resource) {
    return fmt::format("give a table's settings as in {}, or under [{}.{}] in the plugin",
                       option_text(Option::input_setting, resource.name + ".skip_rows=1"),
                       resource.role == plugin::Role::input ? "inputs" : "buffers", resource.name);
}

}  // namespace

void convert_input(HostArray& array, Format format) {
    // Whole numbers keep their bits where that is all that differs: a byte of 255 is 255 as r8u, and 1 as r8.
    Layout layout = array.layout();
    if (!is_float(format.scalar) && !is_float(layout.format.scalar) &&
        (format.encoding == Encoding::plain || format.scalar == layout.format.scalar)) {
        layout.format.encoding = format.encoding == Encoding::plain ? Encoding::plain : Encoding::normalized;
        array.reshape(layout);
    }
    if (array.format() != format) array = array.converted(format);
}

ReadOptions read_options(const plugin::ResourceSettings& resource) {
    ReadOptions options{.format = resource.format,
                        .delimiter = resource.delimiter,
                        .skip_rows = resource.skip_rows,
                        .skip_columns = resource.skip_columns};
    if (!resource.size) return options;
    const std::vector<plugin::Value> sides =
        resource.size->kind == plugin::Value::Kind::list ? resource.size->items : std::vector{*resource.size};
    if (sides.empty() || sides.size() > 3)
        plugin::fail_at(resource.size->where, "the size of \"{}\" must be one to three numbers", resource.name);
    const auto side = [&](std::size_t axis) {
        return axis < sides.size() ? plugin::as_integer(sides[axis], 1, 2147483647) : 1;
    };
    options.size = Extent{side(0), side(1), side(2)};
    options.dimensions = static_cast<int>(sides.size());
    return options;
}

bool advises_an_option(const std::string& message) {
    return contains(message, "`skip_") || contains(message, "`delimiter`");
}

InputContents prepare_input(ReadResult read, const plugin::ResourceSettings& resource, Format format) {
    const Format own = read.array.format();
    if (read.is_image && drops_colour(read.array, format)) read.notes.push_back(dropped_colour_text(resource, format));
    if (!read.is_image && own.channels > format.channels) {
        read.notes.push_back(
            fmt::format("{}: as {}, \"{}\" keeps only {} of the {} numbers of each element, so a complex number "
                        "loses its imaginary part",
                        shown_path(resource.file), format.name(), resource.name, format.channels, own.channels));
    }
    if (std::string note = prepare_narrowing(read.array, format, resource); !note.empty())
        read.notes.push_back(std::move(note));
    convert_input(read.array, format);
    const plugin::FileLayout file{read.array.layout(), own, read.is_image, read.is_grey};
    if (std::ranges::any_of(read.notes, advises_an_option)) read.notes.push_back(where_options_go(resource));
    return {std::make_shared<const HostArray>(std::move(read.array)), nullptr, std::move(read.notes), file};
}

InputContents read_input(const plugin::ResourceSettings& resource, std::optional<Format> format) {
    if (!format) format = resource.format;
    if (resource.file.empty()) {
        plugin::fail_at(resource.where, "the input \"{}\" has no file; use {}, or add file = \"FILE\" here",
                        resource.name, option_text(Option::input, resource.name));
    }
    const ReadOptions options = read_options(resource);
    try {
        if (resource.role == plugin::Role::input && io::is_video(resource.file))
            return open_video(resource, options, format);
        ReadResult read = read_array(resource.file, options);
        if (!format) format = Format{Scalar::f32, read.is_image ? 4 : read.array.format().channels};
        return prepare_input(std::move(read), resource, *format);
    } catch (const Error& error) {
        fail("\"{}\": {}{}", resource.name, error.what(),
             advises_an_option(error.what()) ? "; " + where_options_go(resource) : "");
    }
}

}  // namespace easel::engine
