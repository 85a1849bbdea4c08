// PBM, PGM and PPM. stb_image reads only some of their forms, and libnetpbm reports errors through global state.

#include <algorithm>
#include <array>
#include <limits>

#include "core/text.h"
#include "io/decode.h"

namespace easel::io {
namespace {

constexpr bool is_netpbm_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/// Steps through words that blanks and comments separate.
struct NetpbmWords {
    std::string_view rest;

    void skip_gap() {
        while (!rest.empty() && (is_netpbm_blank(rest[0]) || rest[0] == '#')) {
            rest.remove_prefix(rest[0] == '#' ? std::min(rest.find_first_of("\r\n"), rest.size()) : 1);
        }
    }

    /// Empty at the end.
    std::string_view take(std::size_t longest = std::string_view::npos) {
        skip_gap();
        const std::string_view start = rest.substr(0, longest);
        const auto ends_word = [](char c) { return is_netpbm_blank(c) || c == '#'; };
        const std::string_view word(start.begin(), std::ranges::find_if(start, ends_word));
        rest.remove_prefix(word.size());
        return word;
    }
};

/// The digit of the signature, from 1 to 6, or 0 if there is none.
int netpbm_type(std::string_view bytes) {
    const std::string_view word = NetpbmWords{bytes}.take(3);
    return bytes.starts_with('P') && word.size() == 2 && word[1] >= '1' && word[1] <= '6' ? word[1] - '0' : 0;
}

class NetpbmReader {
public:
    explicit NetpbmReader(Input& input)
        : input_(input),
          type_(netpbm_type(input.bytes)),
          kind_(std::array{"PPM", "PBM", "PGM"}[type_ % 3]),
          is_binary_(type_ > 3),
          is_bitmap_(type_ % 3 == 1),
          channels_(type_ % 3 == 0 ? 3 : 1),
          words_{std::string_view(input.bytes).substr(2)} {}

    HostArray read() {
        width_ = take_number("its width");
        const std::uint64_t height = take_number("its height");
        if (!is_bitmap_) maxval_ = take_number("its maxval");
        if (maxval_ < 1 || maxval_ > 65535) input_.refuse("its maxval is {}; a {} has 1 to 65535", maxval_, kind_);
        const Layout layout =
            input_.layout_of({height, width_}, {maxval_ > 255 ? Scalar::u16 : Scalar::u8, 4, Encoding::normalized});
        const std::size_t samples = width_ * height * channels_;
        if (is_binary_) {
            find_raster(is_bitmap_ ? (width_ + 7) / 8 * height : samples * size_bytes(layout.format.scalar));
        } else {
            input_.require_bytes(position() + samples * (is_bitmap_ ? 1 : 2), kind_);
        }
        HostArray image(layout);
        if (maxval_ > 255) {
            fill<std::uint16_t>(image);
        } else {
            fill<std::uint8_t>(image);
        }
        check_end();
        input_.is_grey = channels_ == 1;
        return image;
    }

private:
    [[nodiscard]] std::size_t position() const { return input_.bytes.size() - words_.rest.size(); }

    std::uint64_t take_number(std::string_view what, std::size_t longest = std::string_view::npos) {
        const std::string_view word = words_.take(longest);
        if (word.empty()) input_.refuse("it is cut short: the {} ends where {} belongs", kind_, what);
        const std::optional<std::uint64_t> number = parse_count(word);
        if (!number) {
            const auto line = 1 + std::ranges::count(std::string_view(input_.bytes).substr(0, position()), '\n');
            input_.refuse_at(line, "the {} has {} where {} belongs, which is a whole number, 0 or more", kind_,
                             excerpt(word), what);
        }
        return *number;
    }

    /// One blank ends the header, but a program on Windows may write two, as it did after the signature.
    void find_raster(std::size_t raster_bytes) {
        std::string_view& rest = words_.rest;
        if (rest.starts_with('#')) rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
        const bool has_two = rest.starts_with("\r\n") && contains(input_.bytes.substr(0, position()), "\r\n");
        const std::size_t gap = has_two ? 2 : 1;
        input_.require_bytes(position() + gap + raster_bytes, kind_);
        raster_ = reinterpret_cast<const unsigned char*>(rest.data()) + gap;
        rest.remove_prefix(gap + raster_bytes);
    }

    std::uint64_t take_sample(std::size_t x) {
        if (!is_binary_) return take_number("a pixel's value", is_bitmap_ ? 1 : std::string_view::npos);
        if (is_bitmap_) {
            const unsigned bit = *raster_ >> (7 - x % 8) & 1U;
            if (x % 8 == 7 || x + 1 == width_) ++raster_;
            return bit;
        }
        const unsigned first = *raster_++;
        return maxval_ > 255 ? first << 8U | *raster_++ : first;
    }

    template <class Channel>
    void fill(HostArray& image) {
        constexpr std::uint64_t full = std::numeric_limits<Channel>::max();
        if (maxval_ != full && !is_bitmap_) input_.note("its values of 0 to {} are scaled to 0 to {}", maxval_, full);
        std::vector<Channel> levels(maxval_ + 1);
        for (std::size_t i = 0; i <= maxval_; ++i) levels[i] = static_cast<Channel>((i * full + maxval_ / 2) / maxval_);
        if (is_bitmap_) std::ranges::reverse(levels);  // 1 is ink.

        auto* pixel = reinterpret_cast<Channel*>(image.bytes().data());
        for (int y = 0; y < image.extent().height; ++y) {
            for (std::size_t x = 0; x < width_; ++x, pixel += 4) {
                for (std::size_t c = 0; c < channels_; ++c) {
                    last_sample_ = take_sample(x);
                    if (last_sample_ > maxval_) {
                        input_.refuse("pixel ({}, {}) holds {}, but this {}'s values go up to {}", x, y, last_sample_,
                                      kind_, maxval_);
                    }
                    pixel[c] = levels[last_sample_];
                }
                if (channels_ == 1) pixel[1] = pixel[2] = pixel[0];
                pixel[3] = full;
            }
        }
    }

    /// Anything but another picture after the last pixel means that the header is wrong, and the pixels with it.
    void check_end() {
        if (!is_binary_ && !is_bitmap_ && words_.rest.empty() && last_sample_ > 0 && last_sample_ * 10 <= maxval_) {
            input_.note("no line end follows its last value, {}, so that may be cut short", last_sample_);
        }
        const std::size_t extra_bytes = words_.rest.size();
        if (!is_binary_) words_.skip_gap();
        const std::string_view rest = trim(words_.rest);
        if (netpbm_type(rest) != 0) {
            input_.note("only the first of its pictures is read");
        } else if (!rest.empty()) {
            input_.refuse("{} byte(s) follow the pixels that its {} header calls for; check its size and maxval{}",
                          extra_bytes, kind_, is_binary_ ? ", and that it was written in binary mode" : "");
        } else if (is_binary_ && extra_bytes > 0) {
            input_.note("{} blank byte(s) after its pixels are ignored", extra_bytes);
        }
    }

    Input& input_;
    int type_;
    std::string_view kind_;
    bool is_binary_;
    bool is_bitmap_;
    std::size_t channels_;
    NetpbmWords words_;
    const unsigned char* raster_ = nullptr;
    std::uint64_t width_ = 0;
    std::uint64_t maxval_ = 1;
    std::uint64_t last_sample_ = 0;
};

}  // namespace

bool is_netpbm(std::string_view bytes) {
    if (netpbm_type(bytes) != 0) return true;
    // PowerShell saves a program's output as UTF-16, and editors add a byte-order mark.
    const int type = netpbm_type(plain_text(std::string(bytes.substr(0, 16))));
    return type >= 1 && type <= 3;
}

HostArray decode_netpbm(Input& input) {
    if (netpbm_type(input.bytes) <= 3) input.bytes = plain_text(std::move(input.bytes));
    if (netpbm_type(input.bytes) == 0) input.refuse("it starts as a PBM, PGM or PPM does, but the rest is not text");
    return NetpbmReader(input).read();
}

}  // namespace easel::io
