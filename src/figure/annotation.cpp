#include "figure/annotation.h"

#include <algorithm>
#include <cmath>

namespace easel::figure {
namespace {

using Point = std::array<double, 2>;

constexpr Color black = 0xFF000000U;
constexpr Color white = 0xFFFFFFFFU;
constexpr Color shade = 0xC0261F1CU;
constexpr double tick_length = 0.3;
constexpr double text_gap = 0.5;
constexpr double bar_gap = 0.9;
constexpr double bar_width = 1;
/// Tick texts are rarely longer than seven characters.
constexpr double widest_ticks = 3.5;
/// Beside a lower picture, the colour bar stands out at both ends.
constexpr double least_bar_lines = 8;
constexpr int ramp_colors = 65;

Place place_in(const Setting& setting, double x, double y) {
    return {std::lerp(setting.cell[0], setting.cell[2], x), std::lerp(setting.cell[1], setting.cell[3], y)};
}

Place between(const Place& a, const Place& b, double share) {
    return {std::lerp(a.x, b.x, share), std::lerp(a.y, b.y, share), std::lerp(a.right, b.right, share),
            std::lerp(a.down, b.down, share)};
}

int ticks_for(double lines, double lines_each) { return std::clamp(static_cast<int>(lines / lines_each), 2, 10); }

/// A level or upright line of the usual width.
void add_rule(Place from, Place to, Color color, Drawing& drawing) {
    drawing.boxes.push_back(
        {from.moved(-rule_width / 2, -rule_width / 2), to.moved(rule_width / 2, rule_width / 2), {color}});
}

void add_outline(const Place& a, const Place& b, Color color, Drawing& drawing) {
    const Place top_right{b.x, a.y, b.right, a.down};
    const Place bottom_left{a.x, b.y, a.right, b.down};
    for (const Place& corner : {top_right, bottom_left}) {
        add_rule(a, corner, color, drawing);
        add_rule(corner, b, color, drawing);
    }
}

Color color_at(double fraction, const Display& display) {
    const auto value = static_cast<float>(fraction);
    return display_color(&value, {Scalar::f32, 1}, 0, {.tonemap = display.tonemap, .colormap = display.colormap});
}

/// Black or white, whichever shows on that part of the colour bar.
Color contrast_at(double fraction, const Display& display) {
    return is_light(color_at(fraction, display)) ? black : white;
}

/// The part of a segment that lies in the unit square, as shares of its length; the first is greater if there is none.
Point part_inside(Point from, Point to) {
    Point shares{0, 1};
    for (const int axis : {0, 1}) {
        const double run = to[axis] - from[axis];
        if (run == 0 && (from[axis] < 0 || from[axis] > 1)) return {1, 0};
        if (run == 0) continue;
        const Point edges{-from[axis] / run, (1 - from[axis]) / run};
        shares = {std::max(shares[0], std::min(edges[0], edges[1])), std::min(shares[1], std::max(edges[0], edges[1]))};
    }
    return shares;
}

Point in_cell(Point shown, const Setting& setting) {
    return {fraction_of(shown[0], {setting.part[0], setting.part[2]}),
            fraction_of(shown[1], {setting.part[1], setting.part[3]})};
}

/// Adds what lies in the cell of a line whose points are fractions of the picture as shown.
void add_clipped(const Line& line, const Setting& setting, Color color, double width, Drawing& drawing) {
    bool goes_on = false;
    for (std::size_t i = 1; i < line.size(); ++i) {
        const Point from = in_cell(line[i - 1], setting);
        const Point to = in_cell(line[i], setting);
        const auto at = [&](double share) {
            const Place place = place_in(setting, std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share));
            return Point{place.x, place.y};
        };
        const auto [start, end] = part_inside(from, to);
        if (start <= end && !goes_on) drawing.strokes.push_back({{at(start)}, color, width});
        if (start <= end) drawing.strokes.back().points.push_back(at(end));
        goes_on = start <= end && end == 1;
    }
}

Line as_shown(Line line, const Display& display) {
    for (Point& point : line) point[1] = display.flip ? 1 - point[1] : point[1];
    return line;
}

void add_contours(const Subject& subject, const Setting& setting, Drawing& drawing) {
    const Display& display = subject.picture.display;
    for (const Contour& contour : subject.legend.contours) {
        const Color color = contrast_at(fraction_of(contour.level, display.range, display.log), display);
        for (const Line& line : contour.lines)
            add_clipped(as_shown(line, display), setting, color, rule_width, drawing);
    }
}

/// The longest arrow nearly reaches from one point of the field to the next.
void add_arrows(const Subject& subject, const Setting& setting, Drawing& drawing) {
    const ArrowField& field = *subject.legend.arrows;
    const std::vector<bool>& is_on_light = subject.legend.is_light_under_arrows;
    for (int i = 0; i < std::ssize(is_on_light); ++i) {
        const double x = 0.95 * field.x[i] / field.longest;
        const double y = 0.95 * field.y[i] / field.longest;
        const double length = std::hypot(x, y);
        if (!(length > 0.04 && length < 1)) continue;
        const int row = i / field.columns;
        const auto at = [&](double along, double across) {
            return Point{(i % field.columns + 0.5 + along * x - across * y) / field.columns,
                         (row + 0.5 + along * y + across * x) / field.rows};
        };
        const double head = std::min(0.4, 0.22 / length);
        for (const Line& part :
             {Line{at(-0.5, 0), at(0.5, 0)}, Line{at(0.5 - head, 0.4 * head), at(0.5, 0), at(0.5 - head, -0.4 * head)}})
            add_clipped(as_shown(part, subject.picture.display), setting, is_on_light[i] ? black : white, rule_width,
                        drawing);
    }
}

void add_color_bar(const Subject& subject, const Setting& setting, Drawing& drawing) {
    const Display& display = subject.picture.display;
    const double unit = unit_of(subject.picture.layout.format);
    const double height =
        setting.has_margins ? std::max(setting.height, least_bar_lines) : std::min(12.0, setting.height - 4.5);
    if (!setting.has_margins && (height < 3 || setting.width < 12)) return;
    const Ticks ticks =
        ticks_of({display.range.low * unit, display.range.high * unit}, ticks_for(height, 1.7), display.log);
    const std::string label = ticks.labelled(subject.legend.label);
    const double label_right = text_gap + ticks.width() + 0.9;

    Place top = place_in(setting, 1, 0).moved(bar_gap + bar_width, (setting.height - height) / 2);
    Place bottom = place_in(setting, 1, 1).moved(bar_gap + bar_width, (height - setting.height) / 2);
    if (!setting.has_margins) {
        const double inset = label_right + (label.empty() ? 0 : 1.2);
        top = place_in(setting, 1, 0.5).moved(std::min(setting.room_right - inset, bar_gap + bar_width), -height / 2);
        bottom = top.moved(0, height);
        drawing.boxes.push_back({top.moved(-bar_width - 0.5, -0.8), bottom.moved(inset - 0.4, 0.8), {shade}});
    }
    Box& ramp = drawing.boxes.emplace_back(Box{top.moved(-bar_width, 0), bottom});
    for (int i = 0; i < ramp_colors; ++i) ramp.colors.push_back(color_at(i / (ramp_colors - 1.0), display));
    for (const Contour& contour : subject.legend.contours) {
        const double fraction = fraction_of(contour.level, display.range, display.log);
        const Place at = between(bottom, top, fraction);
        add_rule(at.moved(-bar_width, 0), at, contrast_at(fraction, display), drawing);
    }
    add_outline(top.moved(-bar_width, 0), bottom, setting.ink, drawing);
    for (const Tick& tick : ticks.all) {
        const Place at = between(bottom, top, tick.fraction);
        add_rule(at, at.moved(tick_length, 0), setting.ink, drawing);
        drawing.texts.push_back({tick.text, at.moved(text_gap, 0), 0, setting.ink});
    }
    if (!label.empty())
        drawing.texts.push_back({label, between(bottom, top, 0.5).moved(label_right, 0), 0.5, setting.ink, true});
}

void add_picture_axes(const Axes& axes, const Display& display, const Setting& setting, Drawing& drawing) {
    const auto x_at = [&](double fraction) { return std::lerp(axes.x.first, axes.x.last, fraction); };
    const auto y_at = [&](double fraction) {
        return std::lerp(axes.y.first, axes.y.last, display.flip ? 1 - fraction : fraction);
    };
    Ticks across = ticks_of({x_at(setting.part[0]), x_at(setting.part[2])}, ticks_for(setting.width, 4.5));
    Ticks up = ticks_of({y_at(setting.part[3]), y_at(setting.part[1])}, ticks_for(setting.height, 3));
    // A sliver has room for one number.
    if (across.all.size() > 1 && setting.width < static_cast<double>(across.all.size()) * across.width())
        across.all.resize(1);
    if (up.all.size() > 1 && setting.height < static_cast<double>(up.all.size())) up.all.resize(1);
    add_axes(across, up, setting, drawing);
    add_outline(place_in(setting, 0, 0), place_in(setting, 1, 1), setting.ink, drawing);
    drawing.texts.push_back({across.labelled(axes.x.label), place_in(setting, 0.5, 1).moved(0, 2.2), 0.5, setting.ink});
    drawing.texts.push_back({up.labelled(axes.y.label),
                             place_in(setting, 0, 0.5).moved(-text_gap - up.width() - 0.9, 0), 0.5, setting.ink, true});
}

}  // namespace

bool Subject::has_color_bar() const {
    return picture.geometry.shapes.empty() && picture.display.shows_one_channel(picture.layout.format);
}

Margins margins_for(const Subject& subject) {
    const double beside_ticks = text_gap + widest_ticks + 1.7;
    const double below_axes = subject.legend.axes ? 3.1 : 1;
    return {subject.legend.axes ? beside_ticks : 1, 1, subject.has_color_bar() ? bar_gap + bar_width + beside_ticks : 2,
            below_axes + (subject.legend.arrows ? 1 : 0)};
}

void add_profile_line(const std::array<Point, 2>& ends, const Setting& setting, Drawing& drawing) {
    for (const auto& [color, edge] : {std::pair{black, 0.07}, {white, 0.0}}) {
        add_clipped({ends[0], ends[1]}, setting, color, 0.1 + 2 * edge, drawing);
        // The first end is the larger.
        for (const auto& [end, reach] : {std::pair{ends[0], 0.3 + edge}, {ends[1], 0.18 + edge}}) {
            const auto [x, y] = in_cell(end, setting);
            const Place at = place_in(setting, x, y);
            if (x >= 0 && x <= 1 && y >= 0 && y <= 1)
                drawing.boxes.push_back({at.moved(-reach, -reach), at.moved(reach, reach), {color}});
        }
    }
}

void add_axes(const Ticks& across, const Ticks& up, const Setting& setting, Drawing& drawing) {
    for (const Tick& tick : across.all) {
        const Place at = place_in(setting, tick.fraction, 1);
        add_rule(at, at.moved(0, tick_length), setting.ink, drawing);
        drawing.texts.push_back({tick.text, at.moved(0, 0.95), 0.5, setting.ink});
    }
    for (const Tick& tick : up.all) {
        const Place at = place_in(setting, 0, 1 - tick.fraction);
        add_rule(at.moved(-tick_length, 0), at, setting.ink, drawing);
        drawing.texts.push_back({tick.text, at.moved(-text_gap, 0), 1, setting.ink});
    }
}

void annotate(const Subject& subject, const Setting& setting, Drawing& drawing) {
    const Legend& legend = subject.legend;
    add_contours(subject, setting, drawing);
    if (legend.arrows) add_arrows(subject, setting, drawing);
    if (setting.may_have_color_bar && subject.has_color_bar()) add_color_bar(subject, setting, drawing);
    if (!setting.has_margins) return;
    if (legend.axes)
        add_picture_axes(with_ends(*legend.axes, subject.picture.layout.extent), subject.picture.display, setting,
                         drawing);
    if (!legend.arrows) return;
    drawing.texts.push_back({"longest arrow: " + short_number(legend.arrows->longest, 3),
                             place_in(setting, 1, 1).moved(0, margins_for(subject).bottom - 0.9), 1, setting.ink});
}

}  // namespace easel::figure
