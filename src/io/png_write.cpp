#include <png.h>

#include <array>

#include "core/fail.h"
#include "core/text.h"
#include "io/encode.h"
#include "io/note.h"

namespace easel::io {
namespace {

/// libpng reports errors by a long jump, so this function holds nothing that needs a destructor.
bool write_rows(png_structp png, png_infop info, const ArrayView& array, const char* note) {
    if (setjmp(png_jmpbuf(png)) != 0) return false;
    constexpr std::array color_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                     PNG_COLOR_TYPE_RGBA};
    const Layout& layout = array.layout;
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png, info, layout.extent.width, layout.extent.height, layout.format.scalar == Scalar::u8 ? 8 : 16,
                 color_types[layout.format.channels - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_set_compression_level(png, 3);
    const png_text text{.compression = PNG_ITXT_COMPRESSION_NONE,
                        .key = const_cast<char*>(note_key.data()),
                        .text = const_cast<char*>(note)};
    if (note[0] != '\0') png_set_text(png, info, &text, 1);
    png_write_info(png, info);
    png_set_swap(png);
    if (layout.format.encoding == Encoding::normalized_bgr) png_set_bgr(png);
    for (int y = 0; y < layout.extent.height; ++y) {
        png_write_row(png, reinterpret_cast<png_const_bytep>(&array.bytes[y * layout.pitch_bytes()]));
    }
    png_write_end(png, nullptr);
    return true;
}

}  // namespace

std::string encode_png(ArrayView array, std::string_view note) {
    check_fits(FileType::png, array.layout);
    const std::string text(note);
    std::string file;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    const auto append = [](png_structp self, png_bytep data, png_size_t size) {
        static_cast<std::string*>(png_get_io_ptr(self))->append(reinterpret_cast<const char*>(data), size);
    };
    png_set_write_fn(png, &file, append, [](png_structp) {});
    const bool written = info != nullptr && write_rows(png, info, array, text.c_str());
    png_destroy_write_struct(&png, &info);
    if (!written) fail("cannot encode a PNG of {}", to_string(array.layout.extent));
    return file;
}

}  // namespace easel::io
