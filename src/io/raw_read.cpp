#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "core/text.h"
#include "io/decode.h"

namespace easel::io {
namespace {

constexpr std::array<std::pair<std::string_view, Scalar>, 17> type_names{{
    {"int8", Scalar::i8},
    {"uint8", Scalar::u8},
    {"uchar", Scalar::u8},
    {"int16", Scalar::i16},
    {"uint16", Scalar::u16},
    {"ushort", Scalar::u16},
    {"int32", Scalar::i32},
    {"uint32", Scalar::u32},
    {"int64", Scalar::i64},
    {"uint64", Scalar::u64},
    {"float16", Scalar::f16},
    {"float32", Scalar::f32},
    {"float", Scalar::f32},
    {"float64", Scalar::f64},
    {"u8", Scalar::u8},
    {"u16", Scalar::u16},
    {"f32", Scalar::f32},
}};

/// The shape in a word such as `256x256x128`, or none.
Shape shape_in(std::string_view word) {
    Shape shape;
    for (const std::string_view part : split(word, 'x')) {
        const auto side = parse_count(part);
        if (!side) return {};
        shape.insert(shape.begin(), *side);
    }
    return shape.size() == 2 || shape.size() == 3 ? shape : Shape{};
}

/// The bytes that each element gets, or 0 if they do not divide evenly.
std::size_t bytes_per_element(const Shape& shape, std::size_t size_bytes) {
    for (const std::uint64_t side : shape) {
        if (side == 0 || size_bytes % side != 0) return 0;
        size_bytes /= side;
    }
    return size_bytes;
}

[[noreturn]] void ask_for_shape(const Input& input, const RawDescription& raw) {
    const std::size_t count = input.bytes.size() / (raw.format ? raw.format->element_bytes() : 1);
    const auto side = static_cast<std::size_t>(std::lround(std::cbrt(static_cast<double>(count))));
    const std::string hint =
        count > 1 && side * side * side == count ? fmt::format(" (its length fits {0}x{0}x{0})", side) : "";
    input.refuse(
        "it is not a picture ({}), .npy, .npz, NRRD, Matrix Market or a table; if it is {} bytes of raw data, set "
        "`size`{} and `format`, or name it like skull_256x256x128_uint8.raw",
        picture_formats, input.bytes.size(), hint);
}

}  // namespace

bool RawDescription::fits(std::size_t size_bytes) const {
    return !shape.empty() && bytes_per_element(shape, size_bytes) == (format ? format->element_bytes() : 1);
}

RawDescription describe_raw(std::string_view file_name, const ReadOptions& options) {
    std::string name = lowercase(file_name);
    std::ranges::replace_if(name, [](char c) { return !is_word_char(c); }, '_');
    RawDescription raw;
    for (const std::string_view word : split(name, '_')) {
        if (Shape shape = shape_in(word); !shape.empty()) raw.shape = std::move(shape);
        for (const auto& [type_name, scalar] : type_names) {
            if (word == type_name) raw.format = Format{scalar, 1};
        }
    }
    raw.named = raw.format && !raw.shape.empty();
    if (options.format) raw.format = options.format;
    if (options.size) {
        raw.shape.clear();
        for (const int side : {options.size->depth, options.size->height, options.size->width}) {
            raw.shape.push_back(side);
        }
        raw.shape.erase(raw.shape.begin(), raw.shape.end() - dimensions_of_size(options));
    }
    return raw;
}

HostArray decode_raw(Input& input, const RawDescription& raw) {
    if (raw.shape.empty()) ask_for_shape(input, raw);
    const Layout layout = input.layout_of(raw.shape, raw.format.value_or(Format{Scalar::u8, 1}));
    const std::string sides = to_string(layout.extent, layout.dimensions);
    if (!raw.fits(input.bytes.size())) {
        const std::size_t each = bytes_per_element(raw.shape, input.bytes.size());
        input.refuse("it holds {} bytes, but {} {} takes {}; {}", input.bytes.size(), sides, layout.format.name(),
                     layout.size_bytes(),
                     each == 0 ? "set `size` and `format` to what it holds"
                               : fmt::format("set `format` to one of {} byte(s) an element", each));
    }
    if (!raw.format) input.note("its bytes are taken as r8u, numbers from 0 to 255; set `format` to change that");
    HostArray array(layout);
    std::memcpy(array.bytes().data(), input.bytes.data(), input.bytes.size());
    return array;
}

}  // namespace easel::io
