#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "core/numbers.h"
#include "core/text.h"
#include "io/decode.h"
#include "io/note.h"
#include "io/npy.h"

namespace easel::io {
namespace {

static_assert(std::endian::native == std::endian::little);

struct DataType {
    std::string_view code;
    Scalar scalar;
    std::size_t number_bytes;  ///< In the file.
    int numbers = 1;           ///< In one item: 2 if it is complex.
};
constexpr std::array<DataType, 15> data_types{{
    {"b1", Scalar::u8, 1},
    {"i1", Scalar::i8, 1},
    {"u1", Scalar::u8, 1},
    {"i2", Scalar::i16, 2},
    {"u2", Scalar::u16, 2},
    {"i4", Scalar::i32, 4},
    {"u4", Scalar::u32, 4},
    {"i8", Scalar::i64, 8},
    {"u8", Scalar::u64, 8},
    {"f2", Scalar::f16, 2},
    {"f4", Scalar::f32, 4},
    {"f8", Scalar::f64, 8},
    {"f16", Scalar::f64, 16},
    {"c8", Scalar::f32, 4, 2},
    {"c16", Scalar::f64, 8, 2},
}};

struct Header {
    DataType type;
    bool big_endian;
    bool fortran_order;
    Shape shape;
    std::string_view data;
};

[[noreturn]] void refuse_key(const Input& input, std::string_view key) {
    input.refuse("its .npy header is damaged: it has no valid '{}'", key);
}

/// What follows `'key':` in the header, which is a Python dictionary.
std::string_view value_of(const Input& input, std::string_view dictionary, std::string_view key) {
    for (const char quote : {'\'', '"'}) {
        const std::size_t at = dictionary.find(fmt::format("{0}{1}{0}", quote, key));
        if (at == std::string_view::npos) continue;
        const std::string_view rest = trim(dictionary.substr(at + key.size() + 2));
        if (rest.starts_with(':') && rest.size() > 1) return trim(rest.substr(1));
    }
    refuse_key(input, key);
}

Shape parse_shape(const Input& input, std::string_view value) {
    const std::size_t end = value.find(')');
    if (!value.starts_with('(') || end == std::string_view::npos) refuse_key(input, "shape");
    std::vector<std::string_view> parts = split(value.substr(1, end - 1), ',');
    if (trim(parts.back()).empty()) parts.pop_back();
    if (parts.size() > 4) input.refuse("it has {} axes; the limit is three, and then the channels", parts.size());
    Shape shape;
    for (std::string_view part : parts) {
        part = trim(part);
        if (part.ends_with('L')) part.remove_suffix(1);  // A long integer of Python 2.
        const auto side = parse_count(part);
        if (!side) refuse_key(input, "shape");
        shape.push_back(*side);
    }
    return shape;
}

Header parse_header(const Input& input) {
    const std::string_view file = input.bytes;
    if (!file.starts_with(npy_signature)) input.refuse("it does not start as a .npy file does");
    if (file.size() < 12) input.refuse("its .npy header is cut short");
    const int version = static_cast<unsigned char>(file[6]);
    if (version < 1 || version > 3) input.refuse("it is .npy version {}; versions 1 to 3 can be read", version);
    const std::size_t start = version == 1 ? 10 : 12;
    std::uint32_t length = 0;
    std::memcpy(&length, &file[8], start - 8);
    if (length > file.size() - start) input.refuse("its .npy header is cut short");
    if (length > 65535) input.refuse("its .npy header takes {} bytes; the limit is 65535", length);
    const std::string_view dictionary = file.substr(start, length);

    const std::string_view descr = value_of(input, dictionary, "descr");
    if (descr.starts_with('[')) input.refuse("it holds records with named fields; save one field as a plain array");
    const std::string_view spelled = descr.substr(1, descr.find(descr[0], 1) - 1);
    const std::string_view code = spelled.substr(spelled.find_first_of("<>|=") == 0 ? 1 : 0);
    const auto* type = std::ranges::find(data_types, code, &DataType::code);
    if (type == data_types.end()) {
        input.refuse("its dtype is {}; save it as bool, integers, floats, complex64 or complex128", excerpt(spelled));
    }
    const std::string_view order = value_of(input, dictionary, "fortran_order");
    if (!order.starts_with("True") && !order.starts_with("False")) refuse_key(input, "fortran_order");
    return {*type, spelled.starts_with('>'), order.starts_with("True"),
            parse_shape(input, value_of(input, dictionary, "shape")), file.substr(start + length)};
}

void copy_number(const Header& header, const char* from, std::byte* to) {
    std::array<char, 16> number{};
    const std::size_t size = header.type.number_bytes;
    std::memcpy(number.data(), from, size);
    if (header.big_endian) std::reverse(number.begin(), number.begin() + size);
    if (size == number.size()) {
        store_scalar(to, Scalar::f64, static_cast<double>(std::bit_cast<long double>(number)));
    } else {
        std::memcpy(to, number.data(), size);
    }
}

/// Copies the items in C order, whichever order the file has.
void copy_items(const Header& header, std::byte* to) {
    std::array<std::size_t, 4> sides{1, 1, 1, 1};
    for (std::size_t i = 0; i < header.shape.size(); ++i) sides.at(4 - header.shape.size() + i) = header.shape[i];
    std::array<std::size_t, 4> strides{};
    std::size_t stride = header.type.number_bytes * header.type.numbers;
    for (std::size_t i = 0; i < 4; ++i) {
        const std::size_t axis = header.fortran_order ? i : 3 - i;
        strides[axis] = std::exchange(stride, stride * sides[axis]);
    }
    for (std::size_t row = 0; row < sides[0] * sides[1] * sides[2]; ++row) {
        const char* from = header.data.data() + row / sides[2] / sides[1] * strides[0] +
                           row / sides[2] % sides[1] * strides[1] + row % sides[2] * strides[2];
        for (std::size_t i = 0; i < sides[3]; ++i) {
            for (int part = 0; part < header.type.numbers; ++part) {
                copy_number(header, from + i * strides[3] + part * header.type.number_bytes, to);
                to += size_bytes(header.type.scalar);
            }
        }
    }
}

}  // namespace

std::string NpyDescription::text() const {
    std::vector<std::string> sides;
    for (const std::uint64_t side : shape) sides.push_back(std::to_string(side));
    return fmt::format("{} of shape ({}{}){}", type, join(sides), sides.size() == 1 ? "," : "",
                       fortran_order ? " in Fortran order" : "");
}

NpyDescription describe_npy(const Input& input) {
    const Header header = parse_header(input);
    const DataType& type = header.type;
    constexpr std::array<std::string_view, 4> kinds{"int", "uint", "float", "complex"};
    const std::string name = type.code == "b1" ? "bool"
                                               : fmt::format("{}{}{}", header.big_endian ? "big-endian " : "",
                                                             kinds.at(std::string_view("iufc").find(type.code[0])),
                                                             8 * type.number_bytes * type.numbers);
    return {name, header.shape, header.fortran_order, input.bytes.size() - header.data.size()};
}

HostArray decode_npy(Input& input) {
    const Header header = parse_header(input);
    const DataType& type = header.type;
    Layout layout = type.numbers == 2 ? input.layout_of(header.shape, {type.scalar, 2})
                                      : input.layout_of_numbers(header.shape, type.scalar);
    if (header.shape.empty() && !input.options.size) layout.dimensions = 2;
    if (type.code != "b1") layout.format.encoding = encoding_of(layout.format, input.options.format);

    const std::size_t numbers = layout.extent.count() * layout.format.channels;
    if (numbers > header.data.size() / type.number_bytes) {
        input.refuse("it is cut short: its header claims {} numbers, and it holds {}", numbers,
                     header.data.size() / type.number_bytes);
    }
    if (const std::size_t extra = header.data.size() - numbers * type.number_bytes; extra > 0) {
        const std::string_view rest = header.data.substr(header.data.size() - extra);
        const bool is_note =
            rest.starts_with(npy_signature) && rest.substr(rest.find('\n') + 1).starts_with(note_heading);
        if (!is_note) input.note("{} bytes after its first array are ignored", extra);
    }
    const bool narrowed = type.number_bytes != size_bytes(type.scalar);
    if (narrowed) input.note("its numbers are taken as this machine's long double, and rounded to double");

    HostArray array(layout);
    if (header.fortran_order || header.big_endian || narrowed) {
        copy_items(header, array.bytes().data());
    } else {
        std::memcpy(array.bytes().data(), header.data.data(), array.bytes().size());
    }
    return array;
}

}  // namespace easel::io
