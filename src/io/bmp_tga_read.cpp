// stb_image decodes both formats. This file checks what it does not, and keeps from it what it would misread.

#include <algorithm>
#include <array>
#include <cstring>

#include "io/decode.h"
#include "io/orientation.h"
#include "io/stb.h"

namespace easel::io {
namespace {

using namespace std::string_view_literals;

using Rgba = std::array<std::uint8_t, 4>;

std::span<Rgba> pixels_of(HostArray& image) {
    return {reinterpret_cast<Rgba*>(image.bytes().data()), image.extent().count()};
}

/// Some programs keep alpha in a fourth byte that the header calls unused. The others leave it 0 or 255.
void settle_undeclared_alpha(Input& input, HostArray& image) {
    const std::span<Rgba> pixels = pixels_of(image);
    if (std::ranges::all_of(pixels, [](const Rgba& pixel) { return pixel[3] == 0; })) {
        for (Rgba& pixel : pixels) pixel[3] = 255;
    } else if (std::ranges::any_of(pixels, [](const Rgba& pixel) { return pixel[3] != 255; })) {
        input.note("the fourth byte of each pixel is taken as alpha, though its header declares none");
    }
}

constexpr std::size_t bmp_file_header_bytes = 14;

struct BmpHeader {
    std::uint64_t pixels_at;
    std::uint64_t header_bytes;
    std::int64_t width;
    std::int64_t height;  ///< Negative if the top row comes first.
    std::uint64_t bits;
    bool has_masks = false;
    std::size_t colour_bytes = 4;  ///< In the palette.
};

BmpHeader read_bmp_header(const Input& input) {
    input.require_bytes(bmp_file_header_bytes + 4, "BMP");
    BmpHeader header{.pixels_at = input.number_at(10, 4), .header_bytes = input.number_at(14, 4)};
    input.require_bytes(std::max(bmp_file_header_bytes + header.header_bytes, header.pixels_at), "BMP");
    if (header.header_bytes == 12) {
        header.width = input.number_at(18, 2);
        header.height = input.number_at(20, 2);
        header.bits = input.number_at(24, 2);
        header.colour_bytes = 3;
    } else {
        header.width = static_cast<std::int32_t>(input.number_at(18, 4));
        header.height = static_cast<std::int32_t>(input.number_at(22, 4));
        header.bits = input.number_at(28, 2);
        const std::uint64_t compression = input.number_at(30, 4);
        header.has_masks = compression == 3;
        if (compression != 0 && !header.has_masks) {
            input.refuse("it is a {} BMP, which is not read; save it without compression, or as PNG",
                         compression < 3 ? "run-length encoded" : "compressed");
        }
    }
    if (std::ranges::count(std::array{1U, 4U, 8U, 16U, 24U, 32U}, header.bits) == 0) {
        input.refuse("it is a BMP of {} bits a pixel; 1, 4, 8, 16, 24 and 32 can be read", header.bits);
    }
    // A header too short for its masks has them after it, and a palette has at least one colour.
    const std::size_t masks_end = bmp_file_header_bytes + (header.has_masks ? 52 : 0);
    const std::size_t palette_end =
        bmp_file_header_bytes + header.header_bytes + (header.bits <= 8 ? header.colour_bytes : 0);
    if (header.width < 0 || header.pixels_at < std::max(masks_end, palette_end)) {
        input.refuse("it is a damaged BMP: its header is not valid");
    }
    return header;
}

/// The same picture with a version 4 header, a full palette and no gap before the pixels. Releases of stb_image
/// misplace the masks, the palette or the pixels of the other forms.
std::string as_version_4(const Input& input, const BmpHeader& header) {
    constexpr std::size_t header_bytes = 108;
    constexpr std::size_t masks_at = 54;
    constexpr std::size_t palette_at = bmp_file_header_bytes + header_bytes;
    const std::size_t colours = header.bits <= 8 ? std::size_t{1} << header.bits : 0;
    std::string file(palette_at + 4 * colours, '\0');
    const auto put = [&](std::size_t at, auto number) { std::memcpy(&file[at], &number, sizeof number); };
    put(0, std::array{'B', 'M'});
    put(10, static_cast<std::uint32_t>(file.size()));
    put(14, static_cast<std::uint32_t>(header_bytes));
    put(18, static_cast<std::int32_t>(header.width));
    put(22, static_cast<std::int32_t>(header.height));
    put(26, std::uint16_t{1});
    put(28, static_cast<std::uint16_t>(header.bits));
    put(30, header.has_masks ? 3U : 0U);
    if (header.has_masks) input.bytes.copy(&file[masks_at], header.header_bytes >= 56 ? 16 : 12, masks_at);
    for (std::size_t i = 0; i < colours; ++i) {
        const std::size_t from = bmp_file_header_bytes + header.header_bytes + i * header.colour_bytes;
        if (from + header.colour_bytes <= header.pixels_at) input.bytes.copy(&file[palette_at + 4 * i], 3, from);
    }
    file.append(input.bytes, header.pixels_at);
    return file;
}

constexpr std::size_t tga_header_bytes = 18;

/// The end of `count` run-length encoded pixels, or somewhere past the end of the file if they are not all there.
std::size_t end_of_runs(const Input& input, std::size_t at, std::size_t count, std::size_t pixel_bytes) {
    while (count > 0 && at < input.bytes.size()) {
        const std::size_t packet = input.number_at(at, 1);
        const std::size_t length = std::min(count, packet % 128 + 1);
        at += 1 + (packet >= 128 ? 1 : length) * pixel_bytes;
        count -= length;
    }
    return at + (count + 127) / 128 * (1 + pixel_bytes);
}

}  // namespace

bool is_bmp(std::string_view bytes) {
    if (!bytes.starts_with("BM") || bytes.size() < 18 || bytes.substr(15, 3) != "\0\0\0"sv) return false;
    return std::ranges::count(std::array<char, 6>{12, 40, 52, 56, 108, 124}, bytes[14]) > 0;
}

HostArray decode_bmp(Input& input) {
    const BmpHeader header = read_bmp_header(input);
    const std::uint64_t width = header.width;
    const std::uint64_t height = std::abs(header.height);
    const Layout layout = input.layout_of({height, width}, rgba8);
    // Rows are padded to four bytes, which some programs leave off the last.
    const std::uint64_t row_bits = width * header.bits;
    input.require_bytes(header.pixels_at + (row_bits + 31) / 32 * 4 * (height - 1) + (row_bits + 7) / 8, "BMP");
    HostArray image = decode_with_stb(input, as_version_4(input, header), layout, "BMP");
    if (header.bits == 32 && !header.has_masks) settle_undeclared_alpha(input, image);
    // A palette is the only way for a BMP to be grey.
    input.is_grey = header.bits <= 8 && std::ranges::all_of(pixels_of(image), [](const Rgba& pixel) {
                        return pixel[0] == pixel[1] && pixel[1] == pixel[2];
                    });
    return image;
}

bool is_tga(std::string_view bytes, std::string_view extension) {
    if (extension != ".tga" && !bytes.ends_with("TRUEVISION-XFILE.\0"sv)) return false;
    return bytes.size() >= 3 && (bytes[1] == 0 || bytes[1] == 1) &&
           std::ranges::count(std::array<char, 6>{1, 2, 3, 9, 10, 11}, bytes[2]) > 0;
}

HostArray decode_tga(Input& input) {
    input.require_bytes(tga_header_bytes, "TGA");
    const bool has_palette = input.number_at(1, 1) == 1;
    const std::uint64_t type = input.number_at(2, 1);
    const std::uint64_t palette_bits = input.number_at(7, 1);
    const std::uint64_t bits = input.number_at(16, 1);
    const std::uint64_t descriptor = input.number_at(17, 1);
    if (std::ranges::count(std::array{8U, 15U, 16U, 24U, 32U}, bits) == 0) {
        input.refuse("it is a TGA of {} bits a pixel; 8, 15, 16, 24 and 32 can be read", bits);
    }
    if (descriptor >= 64) input.refuse("it is a TGA with interleaved rows, which is not read; save it as PNG");
    if (has_palette && input.number_at(3, 2) != 0) {
        input.refuse("it is a TGA whose palette does not start at 0, which is not read; save it as PNG");
    }
    const Layout layout = stored_layout(input, {input.number_at(14, 2), input.number_at(12, 2)}, rgba8);
    const std::size_t palette_bytes = has_palette ? input.number_at(5, 2) * ((palette_bits + 7) / 8) : 0;
    const std::size_t pixels_at = tga_header_bytes + input.number_at(0, 1) + palette_bytes;
    const std::size_t count = layout.extent.count();
    const std::size_t pixel_bytes = (bits + 7) / 8;
    input.require_bytes(type > 8 ? end_of_runs(input, pixels_at, count, pixel_bytes) : pixels_at + count * pixel_bytes,
                        "TGA");
    HostArray image = decode_with_stb(input, input.bytes, layout, "TGA");

    const std::uint64_t colour_bits = has_palette ? palette_bits : bits;
    const std::uint64_t alpha_bits = descriptor % 16;
    if (colour_bits == 32 && alpha_bits == 0) settle_undeclared_alpha(input, image);
    if (colour_bits == 16 && alpha_bits == 1) input.note("its one bit of alpha is dropped");
    input.is_grey = colour_bits == 8;
    // stb_image heeds the order of the rows, but not that of the columns.
    return upright(input, std::move(image), Orientation{.mirror_x = (descriptor & 16U) != 0});
}

}  // namespace easel::io
