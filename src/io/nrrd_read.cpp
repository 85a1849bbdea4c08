#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

#include "core/numbers.h"
#include "core/text.h"
#include "io/decode.h"
#include "io/nrrd_axes.h"

namespace easel::io {
namespace {

constexpr auto nrrd_types = std::to_array<std::pair<std::string_view, Scalar>>({
    {"int8,int8_t,signed char", Scalar::i8},
    {"uint8,uint8_t,uchar,unsigned char", Scalar::u8},
    {"int16,int16_t,short,short int,signed short,signed short int", Scalar::i16},
    {"uint16,uint16_t,ushort,unsigned short,unsigned short int", Scalar::u16},
    {"int32,int32_t,int,signed int", Scalar::i32},
    {"uint32,uint32_t,uint,unsigned int", Scalar::u32},
    {"int64,int64_t,longlong,long long,long long int,signed long long,signed long long int", Scalar::i64},
    {"uint64,uint64_t,ulonglong,unsigned long long,unsigned long long int", Scalar::u64},
    {"float", Scalar::f32},
    {"double", Scalar::f64},
});

enum class NrrdEncoding : std::uint8_t { raw, packed, text };

/// How each of a header's data files holds its share of the numbers.
struct NrrdStorage {
    Scalar scalar;
    NrrdEncoding encoding;
    bool is_big_endian = false;
    std::int64_t skip_lines = 0;
    std::int64_t skip_bytes = 0;  ///< -1: the numbers are at the end.
};

NrrdStorage storage_in(const NrrdHeader& header) {
    const std::string type = lowercase(header.text("type"));
    const auto* known = std::ranges::find_if(
        nrrd_types, [&](const auto& entry) { return std::ranges::count(split(entry.first, ','), type) > 0; });
    if (known == nrrd_types.end()) header.refuse("type", "one of int8 to int64, uint8 to uint64, float and double");
    NrrdStorage storage{known->second, NrrdEncoding::raw, false, header.whole_number("line skip", 0),
                        header.whole_number("byte skip", -1)};

    const std::string encoding = lowercase(header.text("encoding"));
    if (is_one_of(encoding, {"ascii", "text", "txt"})) {
        if (storage.skip_bytes < 0) header.refuse("byte skip", "0 or more for numbers in text");
        storage.encoding = NrrdEncoding::text;
        return storage;
    }
    if (is_one_of(encoding, {"gzip", "gz", "bzip2", "bz2"})) {
        storage.encoding = NrrdEncoding::packed;
    } else if (encoding != "raw") {
        header.refuse("encoding", "raw, gzip, bzip2 or ascii");
    }
    if (size_bytes(storage.scalar) == 1) return storage;
    const std::string endian = lowercase(header.text("endian"));
    if (!is_one_of(endian, {"little", "big"})) header.refuse("endian", "little or big");
    storage.is_big_endian = endian == "big";
    return storage;
}

/// A double would round 64-bit integers.
template <class Integer>
bool store_exactly(std::string_view word, std::byte* to) {
    Integer value = 0;
    const auto [end, status] = std::from_chars(word.begin(), word.end(), value);
    std::memcpy(to, &value, sizeof value);
    return status == std::errc{} && end == word.end();
}

/// False if `word` is no number of that type.
bool store_word(std::string_view word, Scalar scalar, std::byte* to) {
    if (word.starts_with('+')) word.remove_prefix(1);
    if (scalar == Scalar::i64 && store_exactly<std::int64_t>(word, to)) return true;
    if (scalar == Scalar::u64 && store_exactly<std::uint64_t>(word, to)) return true;
    double value = 0;
    const auto [end, status] = std::from_chars(word.begin(), word.end(), value);
    if (status != std::errc{} || end != word.end()) return false;
    store_scalar(to, scalar, value);
    return is_float(scalar) || load_scalar(to, scalar) == value;
}

std::string numbers_in_text(const Input& data, Scalar scalar, std::size_t count) {
    constexpr std::string_view separators = " \t\r\n\v\f,";
    const std::string_view text = data.bytes;
    const std::size_t size = size_bytes(scalar);
    std::string numbers;
    for (std::size_t at = text.find_first_not_of(separators); at != std::string_view::npos;) {
        const std::size_t end = text.find_first_of(separators, at);
        const std::string_view word = text.substr(at, end - at);
        // More could as well be decimal commas, or the wrong sizes.
        if (numbers.size() == count * size)
            data.refuse("it holds more than the {} numbers that the header claims", count);
        std::array<std::byte, sizeof(double)> number{};
        if (!store_word(word, scalar, number.data())) {
            data.refuse("number {} of its data is {}, which {} cannot hold", numbers.size() / size + 1, excerpt(word),
                        Format{scalar, 1}.name());
        }
        numbers.append(reinterpret_cast<const char*>(number.data()), size);
        at = text.find_first_not_of(separators, end);
    }
    if (numbers.size() < count * size)
        data.refuse("it is cut short: the header claims {} numbers, and it holds {}", count, numbers.size() / size);
    return numbers;
}

/// Replaces `data.bytes` with the `count` numbers that they hold, in the file's byte order.
void extract_numbers(Input& data, const NrrdStorage& storage, std::size_t count) {
    std::size_t start = 0;
    for (std::int64_t line = 0; line < storage.skip_lines; ++line) {
        start = data.bytes.find('\n', start) + 1;
        if (start == 0)
            data.refuse("it is cut short: `line skip` is {}, and it has {} lines", storage.skip_lines, line);
    }
    data.bytes.erase(0, start);
    if (storage.encoding == NrrdEncoding::packed && !unpack(data))
        data.refuse("its data is not packed with gzip or bzip2, as `encoding` says that it is");
    const std::size_t needed = count * size_bytes(storage.scalar);
    const std::size_t spare = data.bytes.size() - std::min(needed, data.bytes.size());
    data.bytes.erase(0, storage.skip_bytes < 0 ? spare : static_cast<std::size_t>(storage.skip_bytes));
    if (storage.encoding == NrrdEncoding::text) data.bytes = numbers_in_text(data, storage.scalar, count);
    if (data.bytes.size() < needed)
        data.refuse("it is cut short: the header claims {} bytes of data, and it holds {}", needed, data.bytes.size());
    if (data.bytes.size() > needed) data.note("{} bytes after its data are ignored", data.bytes.size() - needed);
    data.bytes.resize(needed);
}

/// All `count` numbers, from the header's own file or from those that it names.
std::string gather_numbers(Input& input, const NrrdHeader& header, const fs::path& folder, const NrrdStorage& storage,
                           std::size_t count) {
    const std::vector<fs::path> files = header.data_files(folder);
    if (files.empty()) {
        input.bytes.erase(0, header.size_bytes());
        extract_numbers(input, storage, count);
        return std::move(input.bytes);
    }
    if (count % files.size() != 0)
        input.refuse("its {} numbers cannot be shared by {} data files", count, files.size());
    std::string numbers;
    for (const fs::path& file : files) {
        Input data{.name = shown_path(file), .options = input.options};
        try {
            data.bytes = read_file(file, input.options.limit_bytes);
            extract_numbers(data, storage, count / files.size());
        } catch (const Error& error) {
            input.refuse("{}", error.what());
        }
        if (numbers.empty()) {
            numbers = std::move(data.bytes);
            for (const std::string& note : data.notes) input.note("{}", note);
        } else {
            numbers += data.bytes;
        }
    }
    return numbers;
}

/// Puts the channels last, and the low bytes first.
void arrange_numbers(std::string_view numbers, const NrrdAxes& axes, const NrrdStorage& storage, HostArray& array) {
    std::byte* to = array.bytes().data();
    if (axes.channel_stride == 1 && !storage.is_big_endian) {
        std::memcpy(to, numbers.data(), numbers.size());
        return;
    }
    const std::size_t size = size_bytes(storage.scalar);
    const std::size_t stride = axes.channel_stride;
    for (std::size_t element = 0; element < array.extent().count(); ++element) {
        const std::size_t first = element / stride * stride * axes.channels + element % stride;
        for (int channel = 0; channel < axes.channels; ++channel, to += size) {
            std::memcpy(to, &numbers[(first + channel * stride) * size], size);
            if (storage.is_big_endian) std::reverse(to, to + size);
        }
    }
}

}  // namespace

ReadResult decode_nrrd(Input& input, const fs::path& folder) {
    const NrrdHeader header(input);
    const NrrdStorage storage = storage_in(header);
    const NrrdAxes axes = read_nrrd_axes(input, header);
    Layout layout = input.layout_of(axes.shape, {storage.scalar, axes.channels});
    layout.format.encoding = encoding_of(layout.format, input.options.format);
    const bool is_picture = axes.is_colour && can_be_picture(storage.scalar);
    if (is_picture) std::ignore = input.layout_of(axes.shape, picture_format(storage.scalar));

    const std::string numbers = gather_numbers(input, header, folder, storage, layout.extent.count() * axes.channels);
    HostArray array(layout);
    arrange_numbers(numbers, axes, storage, array);
    return {.array = is_picture ? as_picture(std::move(array)) : std::move(array),
            .is_image = is_picture,
            .spacing = axes.spacing,
            .units = axes.units};
}

}  // namespace easel::io
