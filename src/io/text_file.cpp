#include <algorithm>

#include "core/text.h"
#include "io/decode.h"

namespace easel::io {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t sample_bytes = 4096;

struct CodeUnit {
    std::size_t bytes = 1;
    bool big_endian = false;
};

CodeUnit code_unit_of(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE\0\0"sv)) return {4, false};
    if (bytes.starts_with("\0\0\xFE\xFF"sv)) return {4, true};
    if (bytes.starts_with("\xFF\xFE")) return {2, false};
    if (bytes.starts_with("\xFE\xFF")) return {2, true};
    // With no mark, UTF-16 shows by the zero byte in each ASCII character.
    const std::size_t pairs = std::min(bytes.size(), sample_bytes) / 2;
    std::size_t little = 0;
    std::size_t big = 0;
    for (std::size_t i = 0; i < pairs; ++i) {
        little += bytes[2 * i] != 0 && bytes[2 * i + 1] == 0 ? 1 : 0;
        big += bytes[2 * i] == 0 && bytes[2 * i + 1] != 0 ? 1 : 0;
    }
    return std::max(little, big) * 2 > pairs ? CodeUnit{2, big > little} : CodeUnit{};
}

/// Characters past U+FFFF can only be in labels, which are not kept, so they need not survive.
std::string to_utf8(std::string_view bytes, CodeUnit unit) {
    std::string text;
    text.reserve(bytes.size() / unit.bytes);
    const auto put = [&](std::uint32_t byte) { text.push_back(static_cast<char>(byte)); };
    for (; bytes.size() >= unit.bytes; bytes.remove_prefix(unit.bytes)) {
        std::uint32_t code = 0;
        for (std::size_t i = 0; i < unit.bytes; ++i) {
            code = code << 8U | static_cast<unsigned char>(bytes[unit.big_endian ? i : unit.bytes - 1 - i]);
        }
        code = std::min(code, 0xFFFDU);
        if (code < 0x80) {
            put(code);
            continue;
        }
        if (code >= 0x800) put(0xE0U | code >> 12U);
        put(code >= 0x800 ? 0x80U | (code >> 6U & 0x3FU) : 0xC0U | code >> 6U);
        put(0x80U | (code & 0x3FU));
    }
    return text;
}

}  // namespace

bool looks_like_text(std::string_view bytes) {
    const std::string text = plain_text(std::string(bytes.substr(0, sample_bytes)));
    const auto is_control = [](unsigned char c) { return c < ' ' && c != '\t' && c != '\n'; };
    const auto is_ascii = [](unsigned char c) { return c < 0x80; };
    return std::ranges::count_if(text, is_control) * 50 <= std::ssize(text) &&
           std::ranges::count_if(text, is_ascii) * 4 >= std::ssize(text);
}

std::string plain_text(std::string bytes) {
    if (const CodeUnit unit = code_unit_of(bytes); unit.bytes > 1) bytes = to_utf8(bytes, unit);
    std::string_view text = without_bom(bytes);
    if (text.ends_with('\x1A')) text.remove_suffix(1);  // The end-of-file mark of DOS.
    std::size_t length = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        // Python's csv module writes \r\r\n on Windows, unless it is told not to.
        if (text[i] == '\r' && (text.substr(i + 1).starts_with('\n') || text.substr(i + 1).starts_with("\r\n")))
            continue;
        bytes[length++] = text[i] == '\r' ? '\n' : text[i];
    }
    bytes.resize(length);
    return bytes;
}

std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

}  // namespace easel::io
