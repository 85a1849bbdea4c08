#include "io/note.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "core/fail.h"
#include "core/files.h"
#include "io/npy.h"

namespace easel::io {
namespace {

constexpr std::string_view png_signature = "\x89PNG";
constexpr std::string_view jpeg_signature = "\xFF\xD8\xFF";
constexpr std::string_view exr_signature = "\x76\x2F\x31\x01";

/// Fewer bytes, at the end of the file.
std::string take(std::istream& file, std::size_t count) {
    std::string bytes(count, '\0');
    file.read(bytes.data(), static_cast<std::streamsize>(count));
    bytes.resize(file.gcount());
    return bytes;
}

std::size_t big_endian(std::string_view bytes) {
    std::size_t number = 0;
    for (const char byte : bytes) number = number << 8U | static_cast<unsigned char>(byte);
    return number;
}

/// Consumes a block of `length` bytes, and returns what follows `heading` if it starts so.
std::optional<std::string> take_if_note(std::istream& file, std::size_t length, bool may_be, std::string_view heading) {
    if (!may_be || length > longest_note + heading.size()) {
        file.seekg(static_cast<std::streamoff>(length), std::ios::cur);
    } else if (const std::string block = take(file, length); file && block.starts_with(heading)) {
        return block.substr(heading.size());
    }
    return std::nullopt;
}

std::string png_note(std::istream& file) {
    // After the keyword: not compressed, with no language and no translation.
    const std::string heading = std::string(note_key).append(5, '\0');
    file.seekg(8);
    for (std::string head = take(file, 8); file; head = take(file, 12).erase(0, 4)) {
        if (auto note = take_if_note(file, big_endian(head.substr(0, 4)), head.ends_with("iTXt"), heading))
            return *note;
    }
    return "";
}

std::string jpeg_note(std::istream& file) {
    file.seekg(2);
    for (std::string head = take(file, 4); file && head[0] == '\xFF' && head[1] != '\xDA'; head = take(file, 4)) {
        const std::size_t length = std::max<std::size_t>(2, big_endian(head.substr(2))) - 2;
        if (auto note = take_if_note(file, length, head[1] == '\xFE', note_heading)) return *note;
    }
    return "";
}

std::size_t take_little_endian(std::istream& file, std::size_t count) {
    const std::string bytes = take(file, count);
    return big_endian(std::string(bytes.rbegin(), bytes.rend()));
}

/// Leaves the file at the end of its header.
std::string exr_note(std::istream& file) {
    file.seekg(8);
    std::string name;
    std::string type;
    std::string found;
    while (std::getline(file, name, '\0') && !name.empty() && std::getline(file, type, '\0'))
        found = take_if_note(file, take_little_endian(file, 4), name == note_key, "").value_or(found);
    return found;
}

/// The header is followed by the offsets of the chunks, and each chunk starts with its row and its length.
bool exr_is_whole(std::istream& file) {
    // Another program's file may be laid out otherwise.
    if (exr_note(file).empty()) return file.good();
    file.seekg(static_cast<std::streamoff>(take_little_endian(file, 8) - 8));
    file.seekg(static_cast<std::streamoff>(take_little_endian(file, 8) + 4));
    file.seekg(static_cast<std::streamoff>(take_little_endian(file, 4) - 1), std::ios::cur);
    return take(file, 1).size() == 1;
}

/// Walks the arrays, whose headers are text such as `{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }`.
bool npy_is_whole(std::istream& file) {
    for (file.seekg(0); file.peek() != std::istream::traits_type::eof();) {
        file.seekg(8, std::ios::cur);
        std::string digits = take(file, take_little_endian(file, 2));
        std::ranges::replace_if(digits, [](char c) { return c < '0' || c > '9'; }, ' ');
        std::istringstream numbers(digits);
        std::size_t size_bytes = 1;
        for (std::size_t number = 0; numbers >> number;) size_bytes *= number;
        if (size_bytes == 0 || size_bytes > std::size_t{1} << 62U) return true;
        if (take(file.seekg(static_cast<std::streamoff>(size_bytes - 1), std::ios::cur), 1).empty()) return false;
    }
    return true;
}

std::string npy_note(std::istream& file) {
    constexpr std::size_t header_room = 256;
    const std::streamoff size = file.seekg(0, std::ios::end).tellg();
    file.seekg(std::max<std::streamoff>(1, size - static_cast<std::streamoff>(longest_note + header_room)));
    const std::string tail = take(file, longest_note + header_room);
    const std::size_t start = tail.find(std::string("\n").append(note_heading), tail.rfind(npy_signature));
    return start == std::string::npos ? "" : tail.substr(start + 1 + note_heading.size());
}

}  // namespace

std::optional<std::string> read_note(const fs::path& file) {
    std::error_code ignored;
    if (fs::exists(file, ignored) && !fs::is_regular_file(file, ignored)) return std::nullopt;
    std::ifstream stream(file, std::ios::binary);
    if (!stream) fail("cannot read {}: {}", shown_path(file), std::strerror(errno));
    const std::string start = take(stream, 6);
    if (start.starts_with(png_signature)) return png_note(stream);
    if (start.starts_with(jpeg_signature)) return jpeg_note(stream);
    if (start.starts_with(exr_signature)) return exr_note(stream);
    if (start == npy_signature) return npy_note(stream);
    return std::nullopt;
}

bool is_cut_short(const fs::path& file) {
    std::ifstream stream(file, std::ios::binary);
    const std::string start = take(stream, 6);
    const std::string end = take(stream.seekg(-8, std::ios::end), 8);
    if (!stream) return true;
    if (start.starts_with(png_signature)) return !end.starts_with("IEND");
    if (start.starts_with(jpeg_signature)) return !end.ends_with("\xFF\xD9");
    if (start.starts_with(exr_signature)) return !exr_is_whole(stream);
    return start == npy_signature && !npy_is_whole(stream);
}

}  // namespace easel::io
