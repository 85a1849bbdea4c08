#include <png.h>

#include <cstring>

#include "io/decode.h"
#include "io/orientation.h"

namespace easel::io {
namespace {

class PngReader {
public:
    explicit PngReader(Input& input) : input_(input), unread_(input.bytes) {
        png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, png_const_charp) {});
        info_ = png_create_info_struct(png_);
        if (info_ == nullptr) {
            png_destroy_read_struct(&png_, nullptr, nullptr);
            throw std::bad_alloc();
        }
        png_set_read_fn(png_, this, on_read);
        png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    }
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

    HostArray read() {
        checked([&] { png_read_info(png_, info_); });
        const png_uint_32 width = png_get_image_width(png_, info_);
        const png_uint_32 height = png_get_image_height(png_, info_);
        const Scalar scalar = png_get_bit_depth(png_, info_) == 16 ? Scalar::u16 : Scalar::u8;
        const Layout layout = stored_layout(input_, {height, width}, {scalar, 4, Encoding::normalized});
        constexpr std::size_t best_deflate_ratio = 1032;
        if (png_get_rowbytes(png_, info_) * height / best_deflate_ratio > unread_.size()) {
            input_.refuse("it is cut short: {} bytes of PNG cannot hold {}x{} pixels", input_.bytes.size(), width,
                          height);
        }
        input_.is_grey =
            png_get_color_type(png_, info_) == PNG_COLOR_TYPE_GRAY && png_get_valid(png_, info_, PNG_INFO_tRNS) == 0;
        HostArray image(layout);
        checked([&] { read_rows(image); });
        return upright(input_, std::move(image), orientation());
    }

private:
    /// The chunk may come after the pixels.
    [[nodiscard]] std::optional<Orientation> orientation() const {
        png_uint_32 size = 0;
        png_bytep exif = nullptr;
        if (png_get_eXIf_1(png_, info_, &size, &exif) == 0) return std::nullopt;
        return exif_orientation({reinterpret_cast<const char*>(exif), size});
    }

    /// libpng reports errors by a long jump, so `calls` must hold nothing that needs a destructor.
    template <class Calls>
    void checked(const Calls& calls) {
        if (setjmp(png_jmpbuf(png_)) != 0) input_.refuse("it is a damaged PNG: {}", error_);
        calls();
    }

    void read_rows(HostArray& image) {
        png_set_expand(png_);
        png_set_gray_to_rgb(png_);
        png_set_add_alpha(png_, 0xFFFF, PNG_FILLER_AFTER);
        png_set_swap(png_);
        const int passes = png_set_interlace_handling(png_);
        png_read_update_info(png_, info_);
        const std::size_t pitch_bytes = image.layout().pitch_bytes();
        for (int pass = 0; pass < passes; ++pass) {
            for (int y = 0; y < image.extent().height; ++y) {
                png_read_row(png_, reinterpret_cast<png_bytep>(&image.bytes()[y * pitch_bytes]), nullptr);
            }
        }
        png_read_end(png_, info_);
    }

    static void on_error(png_structp png, png_const_charp message) {
        static_cast<PngReader*>(png_get_error_ptr(png))->error_ = message;
        png_longjmp(png, 1);
    }

    static void on_read(png_structp png, png_bytep to, png_size_t size) {
        std::string_view& unread = static_cast<PngReader*>(png_get_io_ptr(png))->unread_;
        if (size > unread.size()) png_error(png, "it is cut short");
        std::memcpy(to, unread.data(), size);
        unread.remove_prefix(size);
    }

    Input& input_;
    std::string_view unread_;
    std::string error_;
    png_structp png_ = nullptr;
    png_infop info_ = nullptr;
};

}  // namespace

HostArray decode_png(Input& input) { return PngReader(input).read(); }

}  // namespace easel::io
