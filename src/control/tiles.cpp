#include "control/tiles.h"

#include <algorithm>
#include <cmath>

#include "engine/camera.h"

namespace easel::control {
namespace {

constexpr int gap = 4;
/// A larger array costs a front end more than it could show.
constexpr int longest_side_as_it_is = 4096;

Extent cell_for(Extent room, int columns, int count) {
    const auto side = [](int pixels, int cells) { return std::max(1, (pixels - gap * (cells - 1)) / cells); };
    return {side(room.width, columns), side(room.height, std::max(1, (count + columns - 1) / columns))};
}

}  // namespace

int Tiles::first_of(int source) const {
    return static_cast<int>(std::ranges::lower_bound(tiles_, source, {}, &Tile::source) - tiles_.begin());
}

bool Tiles::follow(int source, source::Frame frame) {
    const bool needed_canvas = need_canvas();
    const int first = first_of(source);
    const std::span<Tile> own = all().subspan(first, first_of(source + 1) - first);
    const auto name_of = [](const Tile& tile) -> const std::string& { return tile.shown.name; };
    // A plugin's one picture keeps its history whichever buffer it shows.
    bool is_rearranged = !(own.size() == 1 && frame.size() == 1) &&
                         !std::ranges::equal(own, frame, {}, name_of, &source::NamedPicture::name);
    if (is_rearranged) {
        std::vector<Tile> next;
        for (const source::NamedPicture& named : frame) {
            const auto same = std::ranges::find(own, named.name, name_of);
            next.push_back(same != own.end() ? *same : Tile{source});
        }
        tiles_.insert(tiles_.erase(tiles_.begin() + first, tiles_.begin() + first + std::ssize(own)), next.begin(),
                      next.end());
    }
    for (int i = 0; i < std::ssize(frame); ++i) {
        Tile& tile = tiles_[first + i];
        if (tile.extent() != frame[i].picture.layout.extent) tile.zoom.reset();
        is_rearranged = is_rearranged || tile.shown.picture.cuda_device() != frame[i].picture.cuda_device();
        tile.shown = frame[i];
    }
    return is_rearranged || needed_canvas != need_canvas();
}

bool Tiles::set_room(Extent room) { return std::exchange(room_, room) != room && need_canvas(); }

bool Tiles::need_canvas() const {
    if (tiles_.size() != 1) return !tiles_.empty();
    const Tile& tile = tiles_[0];
    return tile.zoom ||
           (tile.shown.may_shrink && std::max(tile.extent().width, tile.extent().height) > longest_side_as_it_is);
}

int Tiles::columns() const {
    const int count = static_cast<int>(tiles_.size());
    // The cells are judged by the picture of 4:3 that they hold. A plugin's own picture takes its cell's shape.
    const auto width_held = [&](int across) {
        const Extent size = cell_for(room_, across, count);
        return std::min(3 * size.width, 4 * size.height);
    };
    int best = 1;
    for (int across = 2; across <= count; ++across) best = width_held(across) > width_held(best) ? across : best;
    return best;
}

Extent Tiles::cell() const { return cell_for(room_, columns(), static_cast<int>(tiles_.size())); }

std::array<int, 2> Tiles::corner_of(int tile) const {
    return {tile % columns() * (cell().width + gap), tile / columns() * (cell().height + gap)};
}

Resampling Tiles::resampling_of(int tile) const {
    const Extent size = need_canvas() ? cell() : tiles_[tile].extent();
    const plugin::View view = engine::with_square_pixels(tiles_[tile].zoom.value_or(tiles_[tile].whole_view()), size);
    return {size, view[0], view[1], view[2], view[3]};
}

int Tiles::tile_at(Point position) const {
    for (int tile = 0; tile < std::ssize(tiles_); ++tile) {
        if (!need_canvas() || source::is_inside(in_cell(tile, position))) return tile;
    }
    return -1;
}

Tiles::Point Tiles::in_cell(int tile, Point position) const {
    if (!need_canvas()) return position;
    const auto [left, top] = corner_of(tile);
    return {(position[0] * room_.width - left) / cell().width, (position[1] * room_.height - top) / cell().height};
}

Tiles::Point Tiles::from_cell(int tile, Point fractions) const {
    if (!need_canvas()) return fractions;
    const auto [left, top] = corner_of(tile);
    return {(left + fractions[0] * cell().width) / room_.width, (top + fractions[1] * cell().height) / room_.height};
}

Tiles::Point Tiles::in_picture(int tile, Point position) const {
    if (!need_canvas()) return position;
    const auto [x, y] = in_cell(tile, position);
    const Resampling part = resampling_of(tile);
    const Extent extent = tiles_[tile].extent();
    return {std::lerp(part.left, part.right, x) / extent.width, std::lerp(part.top, part.bottom, y) / extent.height};
}

Tiles::Point Tiles::from_picture(int tile, Point fractions) const {
    if (!need_canvas()) return fractions;
    const Resampling part = resampling_of(tile);
    const Extent extent = tiles_[tile].extent();
    return from_cell(tile, {(fractions[0] * extent.width - part.left) / (part.right - part.left),
                            (fractions[1] * extent.height - part.top) / (part.bottom - part.top)});
}

void Tiles::set_zoom(int tile, const std::optional<plugin::View>& view) {
    Tile& zoomed = tiles_[tile];
    const plugin::View whole = zoomed.whole_view();
    // Rounding must not leave a picture that has been zoomed back out just short of the whole.
    const auto holds_all = [&](int axis) { return (*view)[axis + 2] - (*view)[axis] >= 0.999 * whole[axis + 2]; };
    if (!view || (holds_all(0) && holds_all(1))) return zoomed.zoom.reset();
    if (std::max((*view)[2] - (*view)[0], (*view)[3] - (*view)[1]) < 1) return;
    plugin::View& zoom = zoomed.zoom.emplace(*view);
    for (const int axis : {0, 1}) {
        const double middle = (zoom[axis] + zoom[axis + 2]) / 2;
        const double shift = std::clamp(middle, 0.0, whole[axis + 2]) - middle;
        zoom[axis] += shift;
        zoom[axis + 2] += shift;
    }
}

}  // namespace easel::control
