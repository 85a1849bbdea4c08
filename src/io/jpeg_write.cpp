#include <array>
#include <csetjmp>
#include <cstdio>

// jpeglib.h needs <cstdio> before it.
#include <jpeglib.h>

#include "core/fail.h"
#include "io/encode.h"
#include "io/note.h"

namespace easel::io {
namespace {

J_COLOR_SPACE color_space_of(Format format) {
    if (format.channels == 1) return JCS_GRAYSCALE;
    const bool blue_first = format.encoding == Encoding::normalized_bgr;
    if (format.channels == 3) return blue_first ? JCS_EXT_BGR : JCS_RGB;
    return blue_first ? JCS_EXT_BGRA : JCS_EXT_RGBA;
}

class JpegWriter {
public:
    JpegWriter() {
        jpeg_.err = jpeg_std_error(&errors_);
        jpeg_.client_data = this;
        errors_.error_exit = [](j_common_ptr jpeg) {
            auto* self = static_cast<JpegWriter*>(jpeg->client_data);
            jpeg->err->format_message(jpeg, self->error_.data());
            std::longjmp(self->landing_, 1);
        };
        destination_.init_destination = [](j_compress_ptr jpeg) { grow(jpeg); };
        destination_.empty_output_buffer = grow;
        destination_.term_destination = [](j_compress_ptr) {};
    }
    JpegWriter(const JpegWriter&) = delete;
    JpegWriter& operator=(const JpegWriter&) = delete;
    ~JpegWriter() { jpeg_destroy_compress(&jpeg_); }

    /// libjpeg reports errors by a long jump, so this holds nothing that needs a destructor.
    std::string write(const ArrayView& array, int quality, std::string_view comment) {
        if (setjmp(landing_) != 0) fail("cannot encode a JPEG: {}", error_.data());
        jpeg_create_compress(&jpeg_);
        jpeg_.dest = &destination_;
        jpeg_.image_width = array.layout.extent.width;
        jpeg_.image_height = array.layout.extent.height;
        jpeg_.input_components = array.layout.format.channels;
        jpeg_.in_color_space = color_space_of(array.layout.format);
        jpeg_set_defaults(&jpeg_);
        jpeg_set_quality(&jpeg_, quality, TRUE);
        if (quality >= 90) jpeg_.comp_info[0].h_samp_factor = jpeg_.comp_info[0].v_samp_factor = 1;
        jpeg_start_compress(&jpeg_, TRUE);
        if (!comment.empty())
            jpeg_write_marker(&jpeg_, JPEG_COM, reinterpret_cast<const JOCTET*>(comment.data()), comment.size());
        while (jpeg_.next_scanline < jpeg_.image_height) {
            const std::byte* start = &array.bytes[jpeg_.next_scanline * array.layout.pitch_bytes()];
            auto* row = reinterpret_cast<JSAMPROW>(const_cast<std::byte*>(start));
            jpeg_write_scanlines(&jpeg_, &row, 1);
        }
        jpeg_finish_compress(&jpeg_);
        file_.resize(file_.size() - destination_.free_in_buffer);
        return std::move(file_);
    }

private:
    static boolean grow(j_compress_ptr jpeg) {
        std::string& file = static_cast<JpegWriter*>(jpeg->client_data)->file_;
        const std::size_t used = file.size();
        file.resize(std::max<std::size_t>(2 * used, 65536));
        jpeg->dest->next_output_byte = reinterpret_cast<JOCTET*>(&file[used]);
        jpeg->dest->free_in_buffer = file.size() - used;
        return TRUE;
    }

    jpeg_compress_struct jpeg_{};
    jpeg_error_mgr errors_{};
    jpeg_destination_mgr destination_{};
    std::jmp_buf landing_{};
    std::array<char, JMSG_LENGTH_MAX> error_{};
    std::string file_;
};

}  // namespace

std::string encode_jpeg(ArrayView array, int quality, std::string_view note) {
    check_fits(FileType::jpeg, array.layout);
    return JpegWriter().write(array, quality, note.empty() ? "" : std::string(note_heading).append(note));
}

}  // namespace easel::io
