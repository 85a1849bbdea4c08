#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "easel/io.h"
#include "io/encode.h"
#include "io/note.h"

namespace easel {
namespace io {

std::optional<FileType> file_type_of(const fs::path& path) {
    const std::string extension = lowercase(path.extension().string());
    if (extension == ".png") return FileType::png;
    if (extension == ".jpg" || extension == ".jpeg") return FileType::jpeg;
    if (extension == ".exr") return FileType::exr;
    if (extension == ".npy") return FileType::npy;
    return std::nullopt;
}

void check_fits(FileType type, const Layout& layout) {
    const Extent extent = layout.extent;
    const Format format = layout.format;
    const auto require = [&](bool fits, std::string_view what) {
        if (fits && extent.depth == 1 && extent.count() > 0 && format.channels <= 4) return;
        fail("{}, not {} {}; use .npy", what, to_string(extent, layout.dimensions), format.name());
    };
    switch (type) {
        case FileType::png:
            return require(format.scalar == Scalar::u8 || format.scalar == Scalar::u16,
                           "PNG holds 2D pictures of 8- or 16-bit unsigned channels");
        case FileType::jpeg:
            return require(
                format.scalar == Scalar::u8 && format.channels != 2 && std::max(extent.width, extent.height) <= 65500,
                "JPEG holds 2D pictures of 8-bit grey or colour, up to 65500 a side");
        case FileType::exr:
            return require(
                size_bytes(format.scalar) <= 4 && format.scalar != Scalar::i32,
                "EXR holds 2D pictures of up to four channels that fit a float or an unsigned 32-bit integer");
        case FileType::npy: return;
    }
}

std::string encode(FileType type, ArrayView array, std::string_view note) {
    if (note.size() > longest_note)
        fail("the record of the parameters is {} bytes; a picture can carry {}", note.size(), longest_note);
    switch (type) {
        case FileType::png: return encode_png(array, note);
        case FileType::jpeg: return encode_jpeg(array, 95, note);
        case FileType::exr: return encode_exr(array, note);
        default: return encode_npy(array, note);
    }
}

}  // namespace io

void write_array(const fs::path& path, const HostArray& array) {
    const std::optional<io::FileType> type = io::file_type_of(path);
    if (!type) fail("cannot write {}: the name must end in .png, .jpg, .exr or .npy", shown_path(path));
    write_file(path, io::encode(*type, array));
}

}  // namespace easel
