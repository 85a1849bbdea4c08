#include "figure/raster.h"

#include <algorithm>
#include <cmath>

#include "figure/lettering.h"

namespace easel::figure {
namespace {

class Painter {
public:
    Painter(const Frame& frame, HostArray& image)
        : frame_(frame), extent_(image.extent()), pixels_(reinterpret_cast<Color*>(image.bytes().data())) {}

    void paint(const Box& box) {
        const auto [left, top] = rounded(box.top_left);
        const auto side = [&](int axis) {
            return std::max(
                1, static_cast<int>(std::lround(position(box.bottom_right)[axis] - position(box.top_left)[axis])));
        };
        const int right = left + side(0);
        const int bottom = top + side(1);
        for (int y = top; y < bottom; ++y) {
            const double step = (bottom - y - 0.5) / (bottom - top) * static_cast<double>(box.colors.size() - 1);
            const auto lower = static_cast<std::size_t>(std::max(step, 0.0));
            const Color color = lower + 1 < box.colors.size()
                                    ? blended(box.colors[lower], box.colors[lower + 1], step - std::floor(step))
                                    : box.colors.back();
            for (int x = left; x < right; ++x) put(x, y, color, 1);
        }
    }

    /// A pixel is covered by as much as its middle lies within the stroke, give or take half a pixel.
    void paint(const Stroke& stroke) {
        const double reach = std::max(1.0, stroke.width * frame_.line_pixels) / 2 + 0.5;
        for (std::size_t i = 1; i < stroke.points.size(); ++i) {
            const auto [x0, y0] = position({stroke.points[i - 1][0], stroke.points[i - 1][1]});
            const auto [x1, y1] = position({stroke.points[i][0], stroke.points[i][1]});
            const double squared = std::max(1e-12, (x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0));
            const int last_x = std::min(extent_.width - 1, static_cast<int>(std::max(x0, x1) + reach));
            const int last_y = std::min(extent_.height - 1, static_cast<int>(std::max(y0, y1) + reach));
            for (int y = std::max(0, static_cast<int>(std::min(y0, y1) - reach)); y <= last_y; ++y) {
                for (int x = std::max(0, static_cast<int>(std::min(x0, x1) - reach)); x <= last_x; ++x) {
                    const double dx = x + 0.5 - x0;
                    const double dy = y + 0.5 - y0;
                    const double along = std::clamp((dx * (x1 - x0) + dy * (y1 - y0)) / squared, 0.0, 1.0);
                    const double coverage = reach - std::hypot(dx - along * (x1 - x0), dy - along * (y1 - y0));
                    if (coverage > 0) covered_.emplace_back(std::array{x, y}, std::min(coverage, 1.0));
                }
            }
        }
        // Where segments meet, only the greatest coverage counts.
        std::ranges::sort(covered_, std::greater());
        for (std::size_t i = 0; i < covered_.size(); ++i) {
            const auto& [at, coverage] = covered_[i];
            if (i == 0 || at != covered_[i - 1].first) put(at[0], at[1], stroke.color, coverage);
        }
        covered_.clear();
    }

    void paint(const Text& text) {
        const TextMask mask = set_text(text.text, frame_.line_pixels);
        const auto [x, y] = rounded(text.at);
        const int before = static_cast<int>(text.anchor * mask.width);
        for (int row = 0; row < mask.height; ++row) {
            for (int column = 0; column < mask.width; ++column) {
                const int along = column - before;
                const int down = row - mask.height / 2;
                put(x + (text.reads_up ? down : along), y + (text.reads_up ? -along : down), text.color,
                    mask.coverage[static_cast<std::size_t>(row) * mask.width + column] / 255.0);
            }
        }
    }

private:
    [[nodiscard]] std::array<double, 2> position(const Place& place) const {
        return {frame_.left + place.x * frame_.size.width + place.right * frame_.line_pixels,
                frame_.top + place.y * frame_.size.height + place.down * frame_.line_pixels};
    }

    [[nodiscard]] std::array<int, 2> rounded(const Place& place) const {
        const auto [x, y] = position(place);
        return {static_cast<int>(std::lround(x)), static_cast<int>(std::lround(y))};
    }

    void put(int x, int y, Color color, double coverage) {
        if (coverage <= 0 || x < 0 || y < 0 || x >= extent_.width || y >= extent_.height) return;
        Color& pixel = pixels_[static_cast<std::size_t>(y) * extent_.width + x];
        pixel = blended(pixel, color, coverage);
    }

    Frame frame_;
    Extent extent_;
    Color* pixels_;
    std::vector<std::pair<std::array<int, 2>, double>> covered_;
};

}  // namespace

Color blended(Color under, Color over, double coverage) {
    const auto alpha = static_cast<Color>(std::lround((over >> 24U) * coverage));
    Color result = 0xFF000000U;
    for (unsigned shift = 0; shift < 24; shift += 8)
        result |= ((over >> shift & 255U) * alpha + (under >> shift & 255U) * (255 - alpha) + 127) / 255 << shift;
    return result;
}

void paint(const Drawing& drawing, const Frame& frame, HostArray& image) {
    Painter painter(frame, image);
    for (const Stroke& stroke : drawing.strokes) painter.paint(stroke);
    for (const Box& box : drawing.boxes) painter.paint(box);
    for (const Text& text : drawing.texts) painter.paint(text);
}

}  // namespace easel::figure
