// The part of Session that sends the pointer to a tile: to zoom it, to move its source's view, and to the source.
#include <algorithm>
#include <cmath>

#include "control/session.h"

namespace easel::control {
namespace {

Tiles::Point stored_position(const source::NamedPicture& shown, Tiles::Point fractions) {
    const auto scaled = [](double fraction, int count) { return std::clamp(fraction * count, 0.0, count - 1e-3); };
    const Extent extent = shown.picture.layout.extent;
    const double x = scaled(fractions[0], extent.width);
    const double y = scaled(shown.picture.display.flip ? 1 - fractions[1] : fractions[1], extent.height);
    if (shown.is_folded()) return {x + std::floor(y) * extent.width, y - std::floor(y)};
    return {x, y};
}

}  // namespace

const Tile* Session::active_tile() const {
    return tiles_.all().empty() ? nullptr : &tiles_.all()[active_ < std::ssize(tiles_.all()) ? active_ : 0];
}

bool Session::zooms(const Tile& tile) const {
    return !tile.shown.orbits && !members_[tile.source].status.description->reads_view;
}

Navigable Session::navigable(int tile) const {
    const Tile& shown = tiles_.all()[tile];
    const source::Description& own = *members_[shown.source].status.description;
    if (zooms(shown)) {
        return {.leaves_left_button = own.reads_buttons,
                .home_view = shown.whole_view(),
                .square_pixels = true,
                .screen = tiles_.resampling_of(tile).size};
    }
    return {shown.shown.orbits, own.reads_buttons, own.view, own.square_pixels, shown.shown.picture.display.flip,
            own.camera,         shown.extent()};
}

void Session::navigate(const std::function<bool(Navigator&, Place&)>& move) {
    if (active_tile() == nullptr) return;
    active_ = static_cast<int>(active_tile() - tiles_.all().data());
    Tile& tile = tiles_.all()[active_];
    const engine::FrameInput& input = members_[tile.source].controls.input;
    Place place = zooms(tile) ? Place{tile.zoom} : Place{input.view, input.camera};
    if (!move(tile.navigator, place)) return;
    if (zooms(tile)) {
        tiles_.set_zoom(active_, place.view);
        return repaint();
    }
    edit(tile.source, [&](source::Controls& edited) {
        edited.input.view = place.view;
        edited.input.camera = place.camera;
    });
}

void Session::point_sources(const PointerEvent& event, int tile) {
    for (int m = 0; m < std::ssize(members_); ++m) {
        source::Pointing pointing{.pointer = {.keys = event.pointer.keys}};
        if (tile >= 0 && tiles_.all()[tile].source == m) {
            const source::NamedPicture& shown = tiles_.all()[tile].shown;
            const auto [x, y] = tiles_.in_picture(tile, event.pointer.position);
            if (event.pointer.buttons != 0 || !has_canvas() || source::is_inside({x, y})) {
                pointing = {{true, {x, y}, event.pointer.buttons, event.pointer.keys},
                            shown.name,
                            stored_position(shown, {x, y}),
                            shown.tile};
                if (shown.name == members_[m].controls.inspected) inspected_position_ = {x, y};
            }
        }
        members_[m].source->point(pointing);
    }
}

void Session::handle_pointer(const PointerEvent& given) {
    PointerEvent event = given;
    if (drag_profile_line(event)) event.pointer.buttons = 0;
    const bool is_held = event.pointer.present && event.pointer.buttons != 0;
    const bool was_held = std::exchange(is_dragging_, is_held);
    int tile = event.pointer.present ? tiles_.tile_at(event.pointer.position) : -1;
    // A drag stays with the tile that it began on.
    if (was_held && event.pointer.present && active_ < std::ssize(tiles_.all())) tile = active_;
    if (tile >= 0 && !was_held && (is_held || event.wheel != 0)) {
        const Origin origin{tiles_.all()[tile].source, tiles_.all()[tile].shown.name};
        if (tiles_.all().size() > 1 && std::ranges::count(picture_origins_, origin) > 0) selected_ = origin;
        active_ = tile;
    }
    point_sources(event, tile);

    navigate([&](Navigator& navigator, Place& place) {
        const bool is_zoom = zooms(*active_tile());
        PointerEvent own = tile == active_ ? event : PointerEvent{};
        const Tiles::Point at = event.pointer.position;
        own.pointer.position = is_zoom ? tiles_.in_cell(active_, at) : tiles_.in_picture(active_, at);
        // A whole picture has nowhere to be dragged or zoomed out to.
        if (is_zoom && !place.view && !event.shift && !navigator.box()) own.pointer.buttons = 0;
        if (is_zoom && !place.view) own.wheel = std::max(0.0, own.wheel);
        return navigator.handle(own, navigable(active_), place);
    });
}

std::string Session::navigation_help() const {
    const Tile* tile = active_tile();
    if (tile == nullptr) return "";
    return fmt::format("{} the picture to {}. Scroll to zoom.",
                       members_[tile->source].status.description->reads_buttons ? "Middle-drag" : "Drag",
                       tile->shown.orbits ? "orbit, with Shift to pan" : "pan, with Shift to zoom to a box");
}

bool Session::can_undo() const { return active_tile() != nullptr && active_tile()->navigator.can_undo(); }

void Session::undo_navigation() {
    navigate([](Navigator& navigator, Place& place) {
        navigator.undo(place);
        return true;
    });
}

void Session::navigate_home() {
    if (const Tile* tile = active_tile()) members_[tile->source].source->find_home();
    navigate([](Navigator& navigator, Place& place) {
        navigator.home(place);
        return true;
    });
}

std::optional<std::array<double, 4>> Session::box() const {
    const Tile* tile = active_tile();
    const std::optional<std::array<double, 4>> own = tile != nullptr ? tile->navigator.box() : std::nullopt;
    if (!own) return std::nullopt;
    const auto shown = [&](int first) {
        const Tiles::Point corner{(*own)[first], (*own)[first + 1]};
        const auto index = static_cast<int>(tile - tiles_.all().data());
        return zooms(*tile) ? tiles_.from_cell(index, corner) : tiles_.from_picture(index, corner);
    };
    return std::array{shown(0)[0], shown(0)[1], shown(2)[0], shown(2)[1]};
}

}  // namespace easel::control
