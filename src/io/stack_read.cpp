#include <algorithm>

#include "core/text.h"
#include "io/decode.h"

namespace easel::io {
namespace {

std::vector<fs::path> slice_files(const Input& input, const NumberedFiles& stack) {
    const std::vector<std::int64_t> numbers = stack.numbers();
    if (numbers.empty()) {
        fail("cannot read {}: there is no such file, nor any numbered like {}", input.name,
             stack.file(1).filename().string());
    }
    const std::int64_t step = step_of(numbers);
    std::vector<fs::path> files;
    for (const std::int64_t number : numbers) {
        if (number != numbers.back() && !std::ranges::binary_search(numbers, number + step)) {
            input.refuse("{} is missing; the slices from {} to {} must be evenly numbered",
                         stack.file(number + step).filename().string(), numbers[0], numbers.back());
        }
        files.push_back(stack.file(number));
    }
    return files;
}

std::string layout_text(const Layout& layout) {
    return to_string(layout.extent, layout.dimensions) + " " + layout.format.name();
}

enum class GreySlices : std::uint8_t { one_channel, as_colour };

ReadResult read_slices(Input& input, const std::vector<fs::path>& files, GreySlices grey) {
    ReadOptions options = input.options;
    if (options.size) {
        options.size->depth = 1;
        options.dimensions = 2;
    }
    ReadResult volume;
    Layout first;
    std::size_t noted = 0;
    for (std::size_t z = 0; z < files.size(); ++z) {
        ReadResult slice = read_array(files[z], options);
        const Layout layout = slice.array.layout();
        const std::string name = files[z].filename();
        if (layout.extent.depth > 1) input.refuse("{} is {}; a slice must be flat", name, layout_text(layout));
        if (z == 0) first = layout;
        if (layout != first) {
            input.refuse("{} is {}, but {} is {}; the slices must be alike", name, layout_text(layout),
                         files[0].filename().string(), layout_text(first));
        }
        if (grey == GreySlices::one_channel && slice.is_image) {
            if (!slice.is_grey) {
                volume = {};
                return read_slices(input, files, GreySlices::as_colour);
            }
            slice.array = slice.array.converted({layout.format.scalar, 1, layout.format.encoding});
            slice.is_image = false;
        }
        if (z == 0) {
            const auto side = [](int length) { return static_cast<std::uint64_t>(length); };
            const Shape shape{files.size(), side(layout.extent.height), side(layout.extent.width)};
            volume = {HostArray(input.layout_of(shape, slice.array.format())), slice.is_image};
        }
        const std::span<const std::byte> bytes = slice.array.bytes();
        if (bytes.size() * files.size() != volume.array.bytes().size())
            input.refuse("{} is another kind of file than {}", name, files[0].filename().string());
        std::ranges::copy(bytes, &volume.array.bytes()[z * bytes.size()]);
        if (!slice.notes.empty() && noted++ == 0) input.notes = std::move(slice.notes);
    }
    if (noted > 1) input.note("{} more of its slices have notes, which are not shown", noted - 1);
    return volume;
}

}  // namespace

ReadResult read_stack(Input& input, const NumberedFiles& stack) {
    const std::vector<fs::path> files = slice_files(input, stack);
    // A link that leads nowhere has no file, and its name could be taken for another stack.
    for (const fs::path& file : files) {
        if (std::error_code ignored; !fs::is_regular_file(file, ignored))
            fail("cannot read {}: it is not a regular file", shown_path(file));
    }
    return read_slices(input, files, GreySlices::one_channel);
}

}  // namespace easel::io
