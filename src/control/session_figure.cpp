// The part of Session that says what is drawn beside and over the pictures, and lets the user drag a profile's line.
#include <algorithm>
#include <cmath>

#include "control/session.h"
#include "easel/kernel/input.h"
#include "figure/annotation.h"

namespace easel::control {
namespace {

constexpr figure::Color screen_ink = 0xFFEBE5E2U;
/// The room that a colour bar takes where there are no axes.
constexpr double small_bar_lines = 6;
/// A press within this share of the cell from an end of the line moves that end.
constexpr double grip = 0.025;

}  // namespace

// A plugin's do not follow the picture that is inspected, as its size may follow them.
const figure::Legend* Session::legend_in_margins() const {
    const std::span<const Tile> tiles = tiles_.all();
    if (tiles.size() > 1 || (!tiles.empty() && !tiles[0].shown.shows_legend)) return nullptr;
    const figure::Legend* shown =
        tiles.empty() || status_.has_clock ? status_.legend.get() : tiles[0].shown.legend.get();
    return shown != nullptr && (shown->axes || !shown->label.empty()) ? shown : nullptr;
}

figure::Margins Session::margins() const {
    const Picture with_color_bar{.layout = {{1, 1}, 2, {Scalar::f32, 1}}};
    if (const figure::Legend* legend = legend_in_margins()) return figure::margins_for({with_color_bar, *legend});
    const std::span<const Tile> tiles = tiles_.all();
    const bool is_lone_array = tiles.size() == 1 && !status_.has_clock;
    return {.right =
                is_lone_array && tiles[0].shown.needs_color_bar && tiles[0].shown.shows_legend ? small_bar_lines : 0};
}

int Session::profiled_tile() const {
    const std::shared_ptr<const source::Snapshot>& snapshot = status_.snapshot;
    if (!profile_line_ || !is_inspecting_ || !snapshot) return -1;
    const auto found = std::ranges::find_if(tiles_.all(), [&](const Tile& tile) {
        return members_[tile.source].controls.inspected == tile.shown.name && tile.shown.tile == snapshot->of.tile;
    });
    return found != tiles_.all().end() ? static_cast<int>(found - tiles_.all().begin()) : -1;
}

figure::Drawing Session::drawing(Extent area, double line_pixels) const {
    static const figure::Legend no_legend;
    figure::Drawing drawing;
    for (int index = 0; index < std::ssize(tiles_.all()); ++index) {
        const source::NamedPicture& shown = tiles_.all()[index].shown;
        const Extent whole = has_canvas() ? tiles_.room() : shown.picture.layout.extent;
        const double lines = std::min(1.0 * area.width / whole.width, 1.0 * area.height / whole.height) / line_pixels;
        const Tiles::Point from = tiles_.from_cell(index, {0, 0});
        const Tiles::Point to = tiles_.from_cell(index, {1, 1});
        const Tiles::Point first = tiles_.in_picture(index, from);
        const Tiles::Point last = tiles_.in_picture(index, to);
        figure::Setting setting{
            .cell = {from[0], from[1], to[0], to[1]},
            .part = {first[0], first[1], last[0], last[1]},
            .width = (to[0] - from[0]) * whole.width * lines,
            .height = (to[1] - from[1]) * whole.height * lines,
            .has_margins = legend_in_margins() != nullptr,
            .room_right =
                tiles_.all().size() > 1 ? 0 : (area.width / line_pixels - whole.width * lines) / 2 + margins().right,
            .ink = screen_ink};
        // Among several, a bar covers its picture only while that is inspected.
        const bool is_inspected =
            members_[tiles_.all()[index].source].controls.inspected == shown.name && shown.tile == 0;
        const bool has_room =
            tiles_.all().size() == 1 || (last[0] - 1) / (last[0] - first[0]) * setting.width > small_bar_lines;
        setting.may_have_color_bar =
            shown.shows_legend && (is_inspected || (has_room && (shown.needs_color_bar || shown.legend)));
        figure::annotate({shown.picture, shown.legend ? *shown.legend : no_legend}, setting, drawing);
        if (profile_line_ && index == profiled_tile()) figure::add_profile_line(*profile_line_, setting, drawing);
    }
    return drawing;
}

void Session::show_profile_line(bool shown) {
    if (shown == profile_line_.has_value()) return;
    profile_line_ = shown ? std::optional(ProfileLine{{{0.05, 0.5}, {0.95, 0.5}}}) : std::nullopt;
}

std::optional<LineProfile> Session::line_profile() const {
    if (!profile_line_ || !status_.snapshot) return std::nullopt;
    return LineProfile(*status_.snapshot, *profile_line_);
}

bool Session::drag_profile_line(const PointerEvent& event) {
    const int tile = profiled_tile();
    const bool is_pressed = event.pointer.present && event.pointer.buttons == button::left && !event.shift;
    if (!is_pressed || tile < 0 || !profile_line_) dragged_end_.reset();
    if (!is_pressed || tile < 0 || !profile_line_) return false;
    const Tiles::Point position = event.pointer.position;
    Tiles::Point at = tiles_.in_picture(tile, position);
    for (double& fraction : at) fraction = std::clamp(fraction, 0.0, 1.0);
    ProfileLine& line = *profile_line_;
    if (!dragged_end_) {
        if (is_dragging_ || tiles_.tile_at(position) != tile) return false;
        const auto is_near = [&](const Tiles::Point& end) {
            const Tiles::Point a = tiles_.in_cell(tile, tiles_.from_picture(tile, end));
            const Tiles::Point b = tiles_.in_cell(tile, position);
            return std::hypot(a[0] - b[0], a[1] - b[1]) < grip;
        };
        dragged_end_ = is_near(line[0]) && !is_near(line[1]) ? 0 : 1;
        if (!is_near(line[*dragged_end_])) line[0] = at;
    }
    line[*dragged_end_] = at;
    return true;
}

}  // namespace easel::control
