#include <array>
#include <csetjmp>
#include <cstdio>

// jpeglib.h needs <cstdio> before it, and jerror.h needs jpeglib.h.
#include <jpeglib.h>

#include <jerror.h>

#include "io/decode.h"
#include "io/orientation.h"

namespace easel::io {
namespace {

constexpr int exif_marker = JPEG_APP0 + 1;

std::optional<Orientation> orientation_of(const jpeg_decompress_struct& jpeg) {
    for (const jpeg_marker_struct* marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
        const std::string_view exif(reinterpret_cast<const char*>(marker->data), marker->data_length);
        if (const std::optional<Orientation> orientation = exif_orientation(exif)) return orientation;
    }
    return std::nullopt;
}

/// Inks are stored inverted, as Photoshop does it: 255 is none.
void inks_to_rgba(std::span<JSAMPLE> row) {
    for (std::size_t i = 0; i < row.size(); i += 4) {
        for (std::size_t c = 0; c < 3; ++c) row[i + c] = static_cast<JSAMPLE>((row[i + c] * row[i + 3] + 127) / 255);
        row[i + 3] = 255;
    }
}

class JpegReader {
public:
    explicit JpegReader(Input& input) : input_(input) {
        jpeg_.err = jpeg_std_error(&errors_);
        jpeg_.client_data = this;
        errors_.error_exit = on_error;
        errors_.emit_message = on_message;
    }
    JpegReader(const JpegReader&) = delete;
    JpegReader& operator=(const JpegReader&) = delete;
    ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }

    HostArray read() {
        checked([&] {
            jpeg_create_decompress(&jpeg_);
            jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(input_.bytes.data()), input_.bytes.size());
            jpeg_save_markers(&jpeg_, exif_marker, 0xFFFF);
            jpeg_read_header(&jpeg_, TRUE);
        });
        const std::uint64_t width = jpeg_.image_width;
        const std::uint64_t height = jpeg_.image_height;
        const Layout layout = stored_layout(input_, {height, width}, rgba8);
        // Huffman coding spends at least a bit on each block of 8x8 pixels.
        if (jpeg_.arith_code == FALSE && width * height / 64 / 8 > input_.bytes.size()) {
            input_.refuse("it is cut short: {} bytes of JPEG cannot hold {}x{} pixels", input_.bytes.size(), width,
                          height);
        }
        input_.is_grey = jpeg_.jpeg_color_space == JCS_GRAYSCALE;
        const bool has_inks = jpeg_.out_color_space == JCS_CMYK;
        if (has_inks) input_.note("its CMYK is turned into RGB without a colour profile");
        if (!has_inks) jpeg_.out_color_space = JCS_EXT_RGBA;

        checked([&] { jpeg_start_decompress(&jpeg_); });
        HostArray image(layout);
        for (int y = 0; std::cmp_less(y, height); ++y) {
            const std::span row(reinterpret_cast<JSAMPLE*>(&image.bytes()[y * width * 4]), width * 4);
            checked([&] {
                JSAMPROW start = row.data();
                jpeg_read_scanlines(&jpeg_, &start, 1);
            });
            if (has_inks) inks_to_rgba(row);
        }
        return upright(input_, std::move(image), orientation_of(jpeg_));
    }

private:
    /// libjpeg reports errors by a long jump, so `calls` must hold nothing that needs a destructor.
    template <class Calls>
    void checked(const Calls& calls) {
        if (setjmp(landing_) != 0) input_.refuse("it cannot be read as a JPEG: {}", error_.data());
        calls();
    }

    static void on_error(j_common_ptr jpeg) {
        auto* self = static_cast<JpegReader*>(jpeg->client_data);
        jpeg->err->format_message(jpeg, self->error_.data());
        std::longjmp(self->landing_, 1);
    }

    /// After most of its warnings, libjpeg makes pixels up. These few leave them right.
    static void on_message(j_common_ptr jpeg, int level) {
        const int code = jpeg->err->msg_code;
        const bool harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL;
        if (level < 0 && !harmless) on_error(jpeg);
    }

    Input& input_;
    jpeg_decompress_struct jpeg_{};
    jpeg_error_mgr errors_{};
    std::jmp_buf landing_{};
    std::array<char, JMSG_LENGTH_MAX> error_{};
};

}  // namespace

HostArray decode_jpeg(Input& input) { return JpegReader(input).read(); }

}  // namespace easel::io
