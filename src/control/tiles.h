#pragma once

#include "control/navigator.h"
#include "source/source.h"

namespace easel::control {

/// One picture's place in the viewer.
struct Tile {
    int source = 0;
    source::NamedPicture shown;  ///< Its memory is not to be touched.
    /// The part that fills the tile, in elements as shown; without it, the whole.
    std::optional<plugin::View> zoom;
    Navigator navigator;

    [[nodiscard]] Extent extent() const { return shown.picture.layout.extent; }
    [[nodiscard]] plugin::View whole_view() const { return {0, 0, 1.0 * extent().width, 1.0 * extent().height}; }
};

/// Lays every source's pictures out in a grid of equal cells. Positions are fractions of what the front end shows,
/// from its top left.
class Tiles {
public:
    using Point = std::array<double, 2>;

    /// Both return whether every tile has to be painted again.
    bool follow(int source, source::Frame frame);
    bool set_room(Extent room);
    void clear() { tiles_.clear(); }

    [[nodiscard]] std::span<Tile> all() { return tiles_; }
    [[nodiscard]] std::span<const Tile> all() const { return tiles_; }
    /// The number of a source's first tile.
    [[nodiscard]] int first_of(int source) const;

    /// One picture, not zoomed, goes to the front end as it is. Anything else is painted on a canvas that fills the
    /// room.
    [[nodiscard]] bool need_canvas() const;
    [[nodiscard]] Extent room() const { return room_; }
    [[nodiscard]] Extent cell() const;
    /// In the canvas's pixels.
    [[nodiscard]] std::array<int, 2> corner_of(int tile) const;
    [[nodiscard]] Resampling resampling_of(int tile) const;

    /// -1 where there is none.
    [[nodiscard]] int tile_at(Point position) const;
    // A position as fractions of a tile's cell, or of its picture; and back.
    [[nodiscard]] Point in_cell(int tile, Point position) const;
    [[nodiscard]] Point in_picture(int tile, Point position) const;
    [[nodiscard]] Point from_cell(int tile, Point fractions) const;
    [[nodiscard]] Point from_picture(int tile, Point fractions) const;

    /// Keeps the middle of the tile on the picture, and counts any view that holds all of it as the whole.
    void set_zoom(int tile, const std::optional<plugin::View>& view);

private:
    [[nodiscard]] int columns() const;

    std::vector<Tile> tiles_;
    Extent room_{1280, 720};
};

}  // namespace easel::control
