#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace easel::figure {

/// How much of each pixel a line of text covers, from 0 to 255.
struct TextMask {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> coverage;
};

// Both throw Error if there is no font.
/// The text is UTF-8, and the mask is as high as the line.
[[nodiscard]] TextMask set_text(std::string_view text, int line_pixels);
/// Those of its characters that would be drawn as empty boxes.
[[nodiscard]] std::string missing_characters(std::string_view text);

}  // namespace easel::figure
