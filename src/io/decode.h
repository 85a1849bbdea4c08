#pragma once

#include <string_view>

#include "easel/host_array.h"
#include "io/channels.h"
#include "io/data_name.h"
#include "io/input.h"
#include "io/video_index.h"

namespace easel::io {

class ZipArchive;

/// For messages.
inline constexpr std::string_view picture_formats = "PNG, JPEG, WebP, BMP, TGA, PPM, PGM, PBM, EXR, TIFF, GIF";

// Each throws Error for a file that is damaged or past the limit.

[[nodiscard]] HostArray decode_png(Input& input);
[[nodiscard]] HostArray decode_jpeg(Input& input);
[[nodiscard]] HostArray decode_exr(Input& input);
[[nodiscard]] HostArray decode_npy(Input& input);
/// `folder` is where a detached header's data is looked for.
[[nodiscard]] ReadResult decode_nrrd(Input& input, const fs::path& folder);

/// These two do not use `input.bytes`. With no `name`, the archive must hold just one array.
[[nodiscard]] HostArray decode_npz(Input& input, const ZipArchive& archive, const std::string& name);
[[nodiscard]] ReadResult read_stack(Input& input, const NumberedFiles& stack);

/// Each of these takes only a file that its test has passed.
[[nodiscard]] HostArray decode_webp(Input& input);
[[nodiscard]] HostArray decode_bmp(Input& input);
[[nodiscard]] HostArray decode_tga(Input& input);
[[nodiscard]] HostArray decode_netpbm(Input& input);
[[nodiscard]] ReadResult decode_tiff(Input& input);
[[nodiscard]] bool is_tiff(std::string_view bytes);
[[nodiscard]] bool is_webp(std::string_view bytes);
[[nodiscard]] bool is_bmp(std::string_view bytes);
/// A TGA has no signature at its start, so it needs its extension or its optional footer.
[[nodiscard]] bool is_tga(std::string_view bytes, std::string_view extension);
/// A table under a title such as `P1` passes too.
[[nodiscard]] bool is_netpbm(std::string_view bytes);

/// Indexes a video, whose frames must be within the limit and agree with `size`. `input.bytes` are not used.
[[nodiscard]] VideoIndex open_video(Input& input, const fs::path& file);

/// These two take `input.bytes` as plain_text leaves them.
[[nodiscard]] HostArray decode_matrix_market(Input& input);
[[nodiscard]] HostArray decode_table(Input& input);
[[nodiscard]] bool is_matrix_market(std::string_view text);

/// What is known about a raw file, from the options or else from its name.
struct RawDescription {
    Shape shape;  ///< Empty if unknown.
    std::optional<Format> format;
    bool named = false;  ///< The name has both a shape and a type.

    /// Whether it accounts for exactly that many bytes.
    [[nodiscard]] bool fits(std::size_t size_bytes) const;
};
[[nodiscard]] RawDescription describe_raw(std::string_view file_name, const ReadOptions& options);
[[nodiscard]] HostArray decode_raw(Input& input, const RawDescription& raw);

/// If `input.bytes` are a gzip or bzip2 stream, replaces them with its contents and returns true.
bool unpack(Input& input);

/// Whether `bytes` start like text in UTF-8, UTF-16, UTF-32 or a code page.
[[nodiscard]] bool looks_like_text(std::string_view bytes);

/// Text with one byte for each ASCII character, no byte-order mark, and lines that end in `\n`.
[[nodiscard]] std::string plain_text(std::string bytes);

/// Removes the first line from `text` and returns it, without its end.
std::string_view take_line(std::string_view& text);

}  // namespace easel::io
