#include <fmt/format.h>

#include <bit>

#include "core/numbers.h"
#include "core/text.h"
#include "io/encode.h"
#include "io/note.h"
#include "io/npy.h"

namespace easel::io {

std::string npy_header(const Layout& layout) {
    static_assert(std::endian::native == std::endian::little);
    const auto& [extent, dimensions, format] = layout;
    std::vector<std::string> shape;
    if (dimensions >= 3) shape.push_back(std::to_string(extent.depth));
    if (dimensions >= 2) shape.push_back(std::to_string(extent.height));
    shape.push_back(std::to_string(extent.width));
    if (format.channels > 1) shape.push_back(std::to_string(format.channels));

    const char integer_kind = range_of(format.scalar).lowest < 0 ? 'i' : 'u';
    const std::size_t bytes = size_bytes(format.scalar);
    std::string header =
        fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}", bytes == 1 ? '|' : '<',
                    is_float(format.scalar) ? 'f' : integer_kind, bytes, join(shape), shape.size() == 1 ? "," : "");
    // The data starts at a multiple of 64 bytes, after ten bytes of preamble and a newline.
    header.append(63 - (header.size() + 10) % 64, ' ').push_back('\n');

    std::string file("\x93NUMPY\x01\x00", 8);
    file.push_back(static_cast<char>(header.size() % 256));
    file.push_back(static_cast<char>(header.size() / 256));
    return file + header;
}

std::string encode_npy(ArrayView array, std::string_view note) {
    std::string file = npy_header(array.layout);
    std::string trailer;
    if (!note.empty()) {
        const std::string text = std::string(note_heading).append(note);
        trailer = encode_npy({text.data(), {{static_cast<int>(text.size()), 1}, 1, {Scalar::u8, 1}}});
    }
    file.reserve(file.size() + array.bytes.size() + trailer.size());
    file.append(reinterpret_cast<const char*>(array.bytes.data()), array.bytes.size()).append(trailer);
    return file;
}

}  // namespace easel::io
