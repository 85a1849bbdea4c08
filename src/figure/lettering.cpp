// stb_truetype's own names stay private, since Dear ImGui or a user's program may hold another copy.
#include "figure/lettering.h"

#define STB_TRUETYPE_IMPLEMENTATION
#define STBTT_STATIC
#include <stb_truetype.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <cmath>

#include "core/fail.h"
#include "core/font.h"

namespace easel::figure {
namespace {

using boost::locale::conv::utf_to_utf;

stbtt_fontinfo open_font() {
    stbtt_fontinfo font{};
    if (font_file().empty() ||
        stbtt_InitFont(&font, reinterpret_cast<const unsigned char*>(font_file().data()), 0) == 0)
        fail("this easel was built with no font, so it cannot draw a figure; install fonts-inter, and build it again");
    return font;
}

std::u32string characters_of(std::string_view text) { return utf_to_utf<char32_t>(text.begin(), text.end()); }

}  // namespace

TextMask set_text(std::string_view text, int line_pixels) {
    const stbtt_fontinfo font = open_font();
    const float scale = stbtt_ScaleForPixelHeight(&font, static_cast<float>(line_pixels));
    int ascent = 0;
    stbtt_GetFontVMetrics(&font, &ascent, nullptr, nullptr);
    const auto baseline = static_cast<int>(std::lround(static_cast<float>(ascent) * scale));

    std::vector<std::pair<int, float>> glyphs;
    float pen = 0;
    for (const char32_t character : characters_of(text)) {
        const int glyph = stbtt_FindGlyphIndex(&font, character < ' ' ? ' ' : static_cast<int>(character));
        if (!glyphs.empty())
            pen += scale * static_cast<float>(stbtt_GetGlyphKernAdvance(&font, glyphs.back().first, glyph));
        glyphs.emplace_back(glyph, pen);
        int advance = 0;
        stbtt_GetGlyphHMetrics(&font, glyph, &advance, nullptr);
        pen += scale * static_cast<float>(advance);
    }

    TextMask mask{static_cast<int>(pen) + 1, line_pixels};
    mask.coverage.resize(static_cast<std::size_t>(mask.width) * mask.height);
    for (const auto& [glyph, at] : glyphs) {
        int width = 0;
        int height = 0;
        int left = 0;
        int top = 0;
        unsigned char* const bitmap = stbtt_GetGlyphBitmapSubpixel(&font, scale, scale, at - std::floor(at), 0, glyph,
                                                                   &width, &height, &left, &top);
        for (int i = 0; bitmap != nullptr && i < width * height; ++i) {
            const int x = static_cast<int>(at) + left + i % width;
            const int y = baseline + top + i / width;
            if (x < 0 || y < 0 || x >= mask.width || y >= mask.height) continue;
            std::uint8_t& covered = mask.coverage[static_cast<std::size_t>(y) * mask.width + x];
            covered = static_cast<std::uint8_t>(std::min(255, covered + bitmap[i]));
        }
        stbtt_FreeBitmap(bitmap, nullptr);
    }
    return mask;
}

std::string missing_characters(std::string_view text) {
    const stbtt_fontinfo font = open_font();
    std::u32string missing = characters_of(text);
    std::erase_if(missing,
                  [&](char32_t one) { return one < ' ' || stbtt_FindGlyphIndex(&font, static_cast<int>(one)) != 0; });
    return utf_to_utf<char>(missing);
}

}  // namespace easel::figure
