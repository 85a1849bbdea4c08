#include <algorithm>
#include <array>

#include "core/files.h"
#include "core/text.h"
#include "easel/io.h"
#include "io/decode.h"
#include "io/nrrd_header.h"
#include "io/video_reader.h"
#include "io/zip_archive.h"

namespace easel {
namespace {

using namespace std::string_view_literals;

struct Reader {
    std::string_view signature;
    HostArray (*decode)(io::Input&);
    bool is_image;
};
constexpr std::array<Reader, 4> readers{{
    {"\x89PNG", io::decode_png, true},
    {"\xFF\xD8\xFF", io::decode_jpeg, true},
    {"\x76\x2F\x31\x01", io::decode_exr, true},
    {"\x93NUMPY", io::decode_npy, false},
}};

struct Unsupported {
    std::string_view signature;
    std::string_view advice;
};
constexpr std::array<Unsupported, 6> unsupported{{
    {"\xD0\xCF\x11\xE0", "an Office document; save one sheet as CSV"},
    {"\x89HDF", "an HDF5 file; save one array as .npy"},
    {"MATLAB 5.0 MAT", "a MATLAB file; save one matrix as CSV"},
    {"GIF87a", "a packed GIF; unpack it"},
    {"GIF89a", "a packed GIF; unpack it"},
    {"\xFD\x37zXZ", "packed with xz; unpack it, or use gzip or bzip2"},
}};

/// A picture format that is not read, but is known well enough to be named.
struct OtherPicture {
    std::string_view name;
    std::string_view signature;
    std::size_t offset = 0;
    std::string_view extension;  ///< Needed too, if the signature could start something else.
};
constexpr auto other_pictures = std::to_array<OtherPicture>({
    {"a Radiance picture", "#?RADIANCE"},
    {"a Radiance picture", "#?RGBE"},
    {"a HEIC", "ftyphei", 4},
    {"a HEIF", "ftypmif1", 4},
    {"a JPEG XL", "\xFF\x0A", 0, ".jxl"},
    {"a JPEG XL", "\0\0\0\x0CJXL "sv},
    {"a JPEG 2000", "\0\0\0\x0CjP  "sv},
    {"a JPEG 2000", "\xFF\x4F\xFF\x51"},
    {"a Photoshop document", "8BPS\0"sv},
    {"a GIMP document", "gimp xcf "},
    {"a DDS texture", "DDS |\0"sv},
    {"a KTX texture", "\xABKTX "},
    {"a QOI", "qoif\0"sv},
    {"a PAM", "P7", 0, ".pam"},
    {"a PFM", "PF", 0, ".pfm"},
    {"a PFM", "Pf", 0, ".pfm"},
    {"a PCX", "\x0A", 0, ".pcx"},
    {"an icon", "\0\0\x01\0"sv, 0, ".ico"},
    {"a FITS file", "SIMPLE  ="},
    {"a DICOM file", "DICM", 128},
    {"an SVG", "<", 0, ".svg"},
    {"a PDF", "%PDF-"},
    {"a PostScript file", "%!PS"},
});

void refuse_other_pictures(const io::Input& input, std::string_view extension) {
    const std::string_view bytes = input.bytes;
    for (const OtherPicture& other : other_pictures) {
        if (!other.extension.empty() && other.extension != extension) continue;
        if (!bytes.substr(std::min(other.offset, bytes.size())).starts_with(other.signature)) continue;
        input.refuse("it is {}, which is not read; save it as one of {}", other.name, io::picture_formats);
    }
}

void check_options(const io::Input& input) {
    const ReadOptions& options = input.options;
    if (options.skip_rows.value_or(0) < 0 || options.skip_columns.value_or(0) < 0) {
        input.refuse("`skip_rows` and `skip_columns` must be 0 or more");
    }
    if (const char c = options.delimiter.value_or(','); is_word_char(c) || contains("\".+-\r\n", {&c, 1})) {
        input.refuse("`delimiter` is {}; use a mark that is no part of a number, such as , ; | a tab or a space",
                     io::excerpt({&c, 1}));
    }
    if (options.format && options.format->channels < 1) input.refuse("`format` must have at least one channel");
    if (!options.size) return;
    const auto [width, height, depth] = *options.size;
    const int dimensions = io::dimensions_of_size(options);
    if (std::min({width, height, depth}) < 1 || dimensions < 1 || dimensions > 3 || (dimensions < 3 && depth > 1) ||
        (dimensions < 2 && height > 1)) {
        input.refuse("`size` is {} in {} dimensions; it takes one to three sides, each 1 or more",
                     to_string(*options.size, 3), dimensions);
    }
}

/// The extension, looking through one that only names a packing.
std::string extension_of(const fs::path& path) {
    const std::string extension = lowercase(path.extension().string());
    return extension == ".gz" || extension == ".bz2" ? lowercase(path.stem().extension().string()) : extension;
}

ReadResult decode_text(io::Input& input, std::string_view extension) {
    input.bytes = io::plain_text(std::move(input.bytes));
    // Without its banner, a list of coordinates would pass for a table of three columns.
    const bool is_matrix = extension == ".mtx" || io::is_matrix_market(input.bytes);
    return {is_matrix ? decode_matrix_market(input) : decode_table(input)};
}

/// Text that starts with a word such as `P2` is a picture if it is named as one, or else if it is no table.
ReadResult decode_netpbm_or_text(io::Input& input, std::string_view extension) {
    if (input.options.skip_rows || is_one_of(extension, {".csv", ".tsv", ".mtx"})) return decode_text(input, extension);
    if (is_one_of(extension, {".pbm", ".pgm", ".ppm", ".pnm"})) return {decode_netpbm(input), true};
    io::Input picture = input;
    try {
        return decode_text(input, extension);
    } catch (const Error&) {
        input = std::move(picture);
        return {decode_netpbm(input), true};
    }
}

ReadResult decode(io::Input& input, const fs::path& path) {
    const std::string extension = extension_of(path);
    const io::RawDescription raw = io::describe_raw(path.filename().string(), input.options);
    const bool called_raw = is_one_of(extension, {".raw", ".bin", ".vol"});
    const bool called_text = is_one_of(extension, {".csv", ".tsv", ".txt", ".mtx"});

    // Voxels can spell any signature, so a raw file of exactly the stated length is not searched for one.
    if (called_raw && raw.fits(input.bytes.size())) return {decode_raw(input, raw)};
    unpack(input);
    if (input.bytes.empty()) input.refuse("it is empty");
    if (called_raw && raw.fits(input.bytes.size())) return {decode_raw(input, raw)};

    for (const Reader& reader : readers) {
        if (input.bytes.starts_with(reader.signature)) return {reader.decode(input), reader.is_image};
    }
    if (input.bytes.starts_with(io::nrrd_signature)) return decode_nrrd(input, path.parent_path());
    if (input.bytes.starts_with("PK\x03\x04")) return {decode_npz(input, io::ZipArchive(input.name, input.bytes), "")};
    for (const auto& [signature, advice] : unsupported) {
        if (input.bytes.starts_with(signature)) input.refuse("it is {}", advice);
    }
    const bool called_picture = is_one_of(extension, {".png", ".jpg", ".jpeg", ".exr", ".webp", ".bmp", ".tga", ".pbm",
                                                      ".pgm", ".ppm", ".pnm", ".tif", ".tiff"});
    // These signatures are too short or too many to overrule a raw file's stated length, whatever its extension.
    const bool may_be_picture = called_picture || !raw.fits(input.bytes.size());
    if (may_be_picture) {
        if (io::is_tiff(input.bytes)) return decode_tiff(input);
        if (io::is_webp(input.bytes)) return {decode_webp(input), true};
        if (io::is_bmp(input.bytes)) return {decode_bmp(input), true};
        if (io::is_tga(input.bytes, extension)) return {decode_tga(input), true};
        refuse_other_pictures(input, extension);
    }
    if (is_one_of(extension, {".nrrd", ".nhdr"}) && !raw.fits(input.bytes.size()))
        input.refuse("it does not start as a {} file does, with a line such as NRRD0004 in plain ASCII", extension);
    const bool is_netpbm = may_be_picture && io::is_netpbm(input.bytes);
    const bool stated_raw = (called_raw && !raw.shape.empty()) || (raw.named && raw.fits(input.bytes.size()));
    if (called_text || (!stated_raw && io::looks_like_text(input.bytes))) {
        return is_netpbm ? decode_netpbm_or_text(input, extension) : decode_text(input, extension);
    }
    if (is_netpbm) return {decode_netpbm(input), true};
    if (is_one_of(extension, {".png", ".jpg", ".jpeg", ".exr", ".npy", ".npz"}) ||
        (called_picture && !raw.fits(input.bytes.size()))) {
        input.refuse("it does not start as a {} file does, or as any other that can be read; it may be cut short",
                     extension);
    }
    return {decode_raw(input, raw)};
}

ReadResult read_named(io::Input& input, const fs::path& path) {
    if (const auto stack = io::numbered_files(path)) return read_stack(input, *stack);
    // Only the array that is wanted is taken from the disk, so the archive may be of any size.
    if (const auto array = io::archived_array(path)) {
        input.name = shown_path(array->archive);
        return {decode_npz(input, io::ZipArchive(array->archive), array->name)};
    }
    if (extension_of(path) == ".npz" && start_of_file(path, 2) == "PK")
        return {decode_npz(input, io::ZipArchive(path), "")};
    input.bytes = read_file(path, input.options.limit_bytes);
    return decode(input, path);
}

}  // namespace

io::VideoIndex io::open_video(Input& input, const fs::path& file) {
    check_options(input);
    VideoIndex video = index_video(file);
    const auto side = [](int length) { return static_cast<std::uint64_t>(length); };
    video.layout =
        input.layout_of({side(video.layout.extent.height), side(video.layout.extent.width)}, video.layout.format);
    input.notes = video.notes;
    return video;
}

ReadResult read_array(const fs::path& path, const ReadOptions& options) {
    io::Input input{.name = shown_path(path), .options = options};
    check_options(input);
    try {
        if (io::is_video(path)) {
            const io::VideoIndex video = io::open_video(input, path);
            if (video.count > 1) input.note("only the first of its {} frames is read", video.count);
            return {io::VideoReader(video).read(0), true, std::move(input.notes)};
        }
        ReadResult result = read_named(input, path);
        result.notes = std::move(input.notes);
        result.is_grey = input.is_grey;
        return result;
    } catch (const std::bad_alloc&) {
        input.refuse("there is not enough memory to read it");
    }
}

}  // namespace easel
