#include "figure/page.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/text.h"
#include "figure/lettering.h"

namespace easel::figure {
namespace {

constexpr Color paper = 0xFFFFFFFFU;
constexpr Color page_ink = 0xFF000000U;
constexpr double default_length = 900;
/// So that the text is of the usual size when the figure fills a column of a paper.
constexpr int lines_along_picture = 32;
constexpr int least_line_pixels = 14;
/// The room that is left for the factor that may follow a label, and for the time.
constexpr double factor_lines = 11;
constexpr double corner_lines = 8;

int longer_side(Extent extent) { return std::max(extent.width, extent.height); }

int scale_to_suit(Extent extent) {
    return std::max(1, static_cast<int>(std::lround(default_length / longer_side(extent))));
}

void check_page(double width, double height) {
    if (width * height > static_cast<double>(Page::most_pixels))
        fail("the picture would be {:.0f}x{:.0f}; it may have {} pixels at most", width, height, Page::most_pixels);
}

}  // namespace

Page::Page(Extent picture, int scale) : scale_(scale) {
    check_page(1.0 * picture.width * scale, 1.0 * picture.height * scale);
    frame_.size = size_ = {picture.width * scale, picture.height * scale};
}

Page::Page(const Subject& subject, int scale, const std::string& title, const std::string& corner)
    : Page(subject.picture.layout.extent, scale > 0 ? scale : scale_to_suit(subject.picture.layout.extent)) {
    const int line = frame_.line_pixels = std::max(least_line_pixels, longer_side(size_) / lines_along_picture);
    Drawing& drawing = drawing_.emplace();
    annotate(subject, {.width = 1.0 * size_.width / line, .height = 1.0 * size_.height / line, .ink = page_ink},
             drawing);

    // The size must not follow the ticks or the corner's text, as a video's frames are all of one size.
    const auto length_of = [&](const std::string& text) { return 1.0 * set_text(text, line).width / line; };
    const double width = 1.0 * size_.width / line;
    const Axes axes = subject.legend.axes.value_or(Axes{});
    const double upright = std::max({subject.has_color_bar() ? length_of(subject.legend.label) + factor_lines : 0,
                                     subject.legend.axes ? length_of(axes.y.label) + factor_lines : 0});
    // Labels are centred on the picture, and may be longer than it.
    const double above = std::max(0.0, (upright - 1.0 * size_.height / line) / 2);
    const double beside = subject.legend.axes ? (length_of(axes.x.label) + factor_lines - width) / 2 : 0;
    const bool shares_line = length_of(title) + corner_lines < width;
    // A title that stays over the picture is clear of them.
    const double lift = shares_line ? 0 : above;
    drawing.texts.push_back({title, {0, 0, 0, -lift - (shares_line ? 0.9 : 2.1)}, 0, page_ink});
    drawing.texts.push_back({corner, {shares_line ? 1.0 : 0.0, 0, 0, -lift - 0.9}, shares_line ? 1.0 : 0.0, page_ink});
    Margins margins = margins_for(subject);
    margins.left = std::max({margins.left, beside, subject.legend.arrows ? factor_lines - width : 0});
    margins.top = std::max(above, lift + (shares_line ? 2 : 3.2));
    margins.right = std::max({margins.right, beside, std::max(length_of(title) + 1, corner_lines) - width});
    margins.bottom = std::max(margins.bottom, above);

    const auto pixels = [&](double lines) { return static_cast<int>(std::ceil(lines * line)); };
    frame_.left = pixels(margins.left);
    frame_.top = pixels(margins.top);
    // Video codecs want even sides.
    const auto even = [](int count) { return count + count % 2; };
    size_ = {even(frame_.left + size_.width + pixels(margins.right)),
             even(frame_.top + size_.height + pixels(margins.bottom))};
    check_page(size_.width, size_.height);
}

HostArray Page::compose(ArrayView shown) const {
    HostArray image({size_, 2, rgba8});
    const std::span pixels(reinterpret_cast<Color*>(image.bytes().data()), size_.count());
    if (drawing_) std::ranges::fill(pixels, paper);
    const auto* from = reinterpret_cast<const Color*>(shown.bytes.data());
    for (int y = 0; y < frame_.size.height; y += scale_) {
        Color* const row = &pixels[static_cast<std::size_t>(frame_.top + y) * size_.width + frame_.left];
        for (int x = 0; x < frame_.size.width; x += scale_, ++from)
            std::fill_n(row + x, scale_, drawing_ ? blended(paper, *from) : *from);
        for (std::ptrdiff_t copy = 1; copy < scale_; ++copy)
            std::copy_n(row, frame_.size.width, row + copy * size_.width);
    }
    if (drawing_) paint(*drawing_, frame_, image);
    return image;
}

}  // namespace easel::figure
