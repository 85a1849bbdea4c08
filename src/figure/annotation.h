// Lays out a picture's colour bar, axes, contours and arrows.
#pragma once

#include "figure/drawing.h"
#include "figure/legend.h"
#include "figure/ticks.h"

namespace easel::figure {

/// A picture's values are not read.
struct Subject {
    const Picture& picture;
    const Legend& legend;

    /// Whether its colours stand for numbers that a colour bar can give.
    [[nodiscard]] bool has_color_bar() const;
};

/// Where it is shown.
struct Setting {
    /// The left, top, right and bottom of its cell, as fractions of what the drawing is placed on.
    std::array<double, 4> cell{0, 0, 1, 1};
    /// The same edges as fractions of the picture as shown. They may lie outside it.
    std::array<double, 4> part{0, 0, 1, 1};
    double width = 0;  ///< Of the cell, in lines of text. These two only decide how many ticks there are.
    double height = 0;
    /// There is the room that `margins_for` asks. Otherwise there are no axes, and the colour bar lies in the cell.
    bool has_margins = true;
    double room_right = 0;  ///< Without margins: the lines beside the cell that the colour bar may move into.
    bool may_have_color_bar = true;
    Color ink = 0;
};

[[nodiscard]] Margins margins_for(const Subject& subject);
void annotate(const Subject& subject, const Setting& setting, Drawing& drawing);

/// Adds a line with a handle at each end. They are fractions of the picture as shown.
void add_profile_line(const std::array<std::array<double, 2>, 2>& ends, const Setting& setting, Drawing& drawing);

/// Adds the left and bottom axes of a cell. The ticks' fractions are from its left and from its bottom.
void add_axes(const Ticks& across, const Ticks& up, const Setting& setting, Drawing& drawing);

}  // namespace easel::figure
