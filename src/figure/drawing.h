// What is drawn beside and over a picture or a chart. The window, the page and saved figures only paint it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace easel::figure {

/// RGBA8, red in the low byte.
using Color = std::uint32_t;

/// A point that needs no size to be known. Lengths are in lines of text.
struct Place {
    double x = 0;  ///< As fractions of the picture, from its top left.
    double y = 0;
    double right = 0;  ///< From there, in lines.
    double down = 0;

    [[nodiscard]] Place moved(double across, double along) const { return {x, y, right + across, down + along}; }
};

/// Its corner and its size are each rounded to whole pixels, so that equal rules look equal. It covers at least one.
struct Box {
    Place top_left;
    Place bottom_right;
    /// One, or several that are evenly spaced from the bottom to the top and blend into each other.
    std::vector<Color> colors;
};

struct Stroke {
    std::vector<std::array<double, 2>> points;  ///< As fractions of the picture.
    Color color = 0;
    double width = 0;
};

struct Text {
    std::string text;
    Place at;           ///< Halfway up the line.
    double anchor = 0;  ///< The fraction of its length that comes before `at`.
    Color color = 0;
    bool reads_up = false;
};

/// Painted in the order of its members.
struct Drawing {
    std::vector<Stroke> strokes;
    std::vector<Box> boxes;
    std::vector<Text> texts;
};

/// The room that a drawing needs around its picture, in lines.
struct Margins {
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;
    friend bool operator==(const Margins&, const Margins&) = default;
};

/// Of frames, ticks and curves.
inline constexpr double rule_width = 0.065;

}  // namespace easel::figure
