#include <algorithm>
#include <cstring>

#include "core/numbers.h"
#include "io/decode.h"
#include "io/orientation.h"
#include "io/tiff_page.h"
#include "io/tiff_scale.h"

namespace easel::io {
namespace {

struct TiffStack {
    TiffPage page;  ///< They are all alike.
    Format format;
    TiffScale scale;
    std::vector<std::size_t> positions;  ///< Among all the file's pages.
};

Shape stack_shape(const TiffPage& page, std::size_t depth) {
    return depth > 1 ? Shape{depth, page.height, page.width} : Shape{page.height, page.width};
}

/// Finds the pages to read, and reads no pixels.
TiffStack survey_pages(Input& input) {
    TiffFile file(input);
    TiffStack stack{.scale = read_tiff_scale(file)};
    std::size_t position = 0;
    do {
        const bool is_extra =
            (file.tag<std::uint32_t>(TIFFTAG_SUBFILETYPE, 0) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
        if (is_extra && (!stack.positions.empty() || TIFFLastDirectory(file.get()) == 0)) continue;
        const TiffPage page = describe_page(input, file);
        if (stack.positions.empty()) {
            stack.page = page;
            stack.format = page_format(input, file, page);
            if (is_extra) input.note("it has only reduced copies among its pages, and the last of those is read");
        } else if (page != stack.page) {
            input.note("only its first page is read, as page {} has another size or type", position + 1);
            stack.positions.resize(1);
            stack.scale.channels = stack.scale.slices = stack.scale.times = 1;
            break;
        }
        stack.positions.push_back(position);
        std::ignore = stored_layout(input, stack_shape(page, stack.positions.size()), stack.format);
    } while (++position, file.next_page());
    return stack;
}

HostArray read_pages(Input& input, const TiffStack& stack) {
    HostArray array(stored_layout(input, stack_shape(stack.page, stack.positions.size()), stack.format));
    const std::size_t page_bytes = array.bytes().size() / stack.positions.size();
    TiffFile file(input);
    std::string complaint;
    for (std::size_t z = 0, position = 0; z < stack.positions.size(); ++z) {
        for (; position < stack.positions[z]; ++position) file.next_page();
        // Tags that libtiff does not know are no concern.
        file.take_complaint();
        read_page(file, stack.page, stack.format, array.bytes().subspan(z * page_bytes, page_bytes));
        if (complaint.empty()) complaint = file.take_complaint();
    }
    if (!complaint.empty()) input.note("its pixels may be damaged; libtiff says: {}", complaint);
    return array;
}

bool has_alpha(const TiffPage& page) { return page.first_extra != EXTRASAMPLE_UNSPECIFIED; }

/// Grey values are measurements, unless they have alpha or the caller wants colours.
bool is_tiff_picture(const Input& input, const TiffStack& stack) {
    const TiffPage& page = stack.page;
    if (page.needs_conversion()) return true;
    if (!can_be_picture(stack.format.scalar) || page.samples > 4) return false;
    if (page.photometric == PHOTOMETRIC_RGB) return page.samples >= 3;
    if (page.samples == 2) return has_alpha(page);
    return page.samples == 1 && input.options.format && input.options.format->channels >= 3;
}

/// Makes 0 black and the type's greatest value white, whatever the file's bits.
void stretch_to_white(HostArray& samples, const TiffPage& page) {
    const Scalar scalar = samples.format().scalar;
    const std::size_t size = size_bytes(scalar);
    const bool is_inverted = page.photometric == PHOTOMETRIC_MINISWHITE;
    if (page.needs_conversion() || (!is_inverted && page.bits == 8 * size)) return;
    const double white = is_float(scalar) ? 1 : range_of(scalar).highest;
    const double greatest = is_float(scalar) ? 1 : (1U << page.bits) - 1;
    for (std::size_t i = 0; i < samples.bytes().size() / size; ++i) {
        std::byte* const sample = &samples.bytes()[i * size];
        const double value = load_scalar(sample, scalar) * white / greatest;
        store_scalar(sample, scalar, is_inverted && i % page.samples == 0 ? white - value : value);
    }
}

/// A volume with a slice for each sample of the pixels.
HostArray bands_as_slices(const HostArray& pixels) {
    const auto [scalar, bands, encoding] = pixels.format();
    HostArray volume({{pixels.extent().width, pixels.extent().height, bands}, 3, {scalar, 1}});
    const std::size_t size = size_bytes(scalar);
    const std::size_t count = pixels.extent().count();
    for (std::size_t i = 0; i < count * bands; ++i)
        std::memcpy(&volume.bytes()[(i % bands * count + i / bands) * size], &pixels.bytes()[i * size], size);
    return volume;
}

void note_page_order(Input& input, const TiffStack& stack) {
    const TiffScale& scale = stack.scale;
    const std::size_t pages = stack.positions.size();
    // OME counts the samples of a pixel as channels too.
    const std::uint64_t channels = std::max<std::uint64_t>(1, scale.channels / stack.page.samples);
    const std::uint64_t claimed = channels * scale.slices * scale.times;
    if (claimed > pages) {
        input.note("its description counts {} images, but it has {} page(s), and only those are read", claimed, pages);
    } else if (channels > 1 || (scale.slices > 1 && scale.times > 1)) {
        input.note("its pages are {} channel(s) of {} slice(s) at {} time(s), and are all stacked in the file's order",
                   channels, scale.slices, scale.times);
    }
}

void add_spacing(Input& input, TiffScale scale, bool swaps_axes, ReadResult& result) {
    if (scale.spacing[0] == 0 || scale.spacing[1] == 0) return;
    if (swaps_axes) {
        std::swap(scale.spacing[0], scale.spacing[1]);
        std::swap(scale.units[0], scale.units[1]);
    }
    const int axes = result.array.extent().depth > 1 ? 3 : 2;
    if (axes == 3 && (scale.spacing[2] == 0 || (scale.slices == 1 && scale.channels * scale.times > 1))) {
        input.note("it gives no spacing for its pages, so that of its columns is taken");
        scale.spacing[2] = scale.spacing[0];
        scale.units[2] = scale.units[0];
    }
    result.spacing.assign(scale.spacing.begin(), scale.spacing.begin() + axes);
    result.units.assign(scale.units.begin(), scale.units.begin() + axes);
}

}  // namespace

bool is_tiff(std::string_view bytes) {
    using namespace std::string_view_literals;
    return std::ranges::count(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, bytes.substr(0, 4)) > 0;
}

ReadResult decode_tiff(Input& input) {
    const TiffStack stack = survey_pages(input);
    const TiffPage& page = stack.page;
    const std::size_t depth = stack.positions.size();
    const bool is_picture = is_tiff_picture(input, stack);
    const bool has_bands = stack.format.channels > 4;
    if (has_bands && depth > 1)
        input.refuse("it has {} pages with {} samples a pixel; a stack can have up to 4", depth, page.samples);
    if (is_picture) std::ignore = stored_layout(input, stack_shape(page, depth), picture_format(stack.format.scalar));
    note_page_order(input, stack);

    HostArray array = read_pages(input, stack);
    if (is_picture) {
        stretch_to_white(array, page);
        array = as_picture(std::move(array));
        input.is_grey = page.samples == 1 && !page.needs_conversion();
        if (page.first_extra == EXTRASAMPLE_ASSOCALPHA)
            input.note("its colours are multiplied by alpha, and are left so");
    } else {
        if (has_bands) {
            input.note("its {} samples a pixel are taken as the slices of a volume", page.samples);
            array = bands_as_slices(array);
        }
        if (page.photometric == PHOTOMETRIC_MINISWHITE)
            input.note("it shows 0 as white; its numbers are read as stored");
        Layout layout = array.layout();
        layout.format.encoding = encoding_of(layout.format, input.options.format);
        array.reshape(layout);
        if (layout.format.encoding != Encoding::plain && page.bits % 8 != 0) {
            TiffPage as_stored = page;
            as_stored.photometric = PHOTOMETRIC_MINISBLACK;
            stretch_to_white(array, as_stored);
        }
    }
    const std::optional<Orientation> turn = orientation_of_tag(page.orientation);
    ReadResult result{upright(input, std::move(array), turn), is_picture};
    add_spacing(input, stack.scale, turn && turn->swap_axes, result);
    return result;
}

}  // namespace easel::io
