// The part of Session that takes the sources' frames, and makes one picture of them.
#include <algorithm>

#include "control/session.h"
#include "core/text.h"
#include "engine/array.h"

namespace easel::control {

void Session::repaint() {
    for (Member& member : members_) member.needs_painting = true;
    for (auto& [pointer, watch] : watches_) watch.has_moved = true;
    on_news();
}

void Session::read_values(int member, source::Frame frame) {
    for (auto& [pointer, watch] : watches_) {
        const int tile = tiles_.tile_at(watch.position);
        if (tile >= 0 && tiles_.all()[tile].source != member) continue;
        watch.has_moved = false;
        watch.reading.reset();
        if (tile < 0) continue;
        const source::NamedPicture& named = frame[tile - tiles_.first_of(member)];
        const auto [x, y] = tiles_.in_picture(tile, watch.position);
        if (named.has_values && (!has_canvas() || source::is_inside({x, y})))
            watch.reading = read_element(named, {x, y});
    }
}

bool Session::take_frame(int member, source::Frame frame, bool is_new, const Outlets& outlets) {
    for (const source::NamedPicture& named : frame) source::require_alive(named.picture);
    // A tile is described by its source, which may have loaded only since the last refresh.
    if (!members_[member].status.description) read_members(false);
    if (tiles_.follow(member, frame) || (has_canvas() && canvas_size_ != tiles_.room())) {
        canvas_size_ = {};
        repaint();
    }
    read_values(member, frame);
    if (!std::exchange(members_[member].needs_painting, false) && !is_new) return false;
    if (!has_canvas()) {
        if (frame.empty()) return false;
        engine::attach_own_thread(frame[0].picture.cuda_device());
        outlets.show(frame[0].picture);
        return true;
    }

    if (canvas_size_ != tiles_.room()) {
        std::optional<int> cuda_device;
        for (const Tile& tile : tiles_.all())
            cuda_device = cuda_device ? cuda_device : tile.shown.picture.cuda_device();
        canvas_.clear(tiles_.room(), cuda_device);
        canvas_size_ = tiles_.room();
    }
    for (int tile = tiles_.first_of(member); const source::NamedPicture& named : frame) {
        engine::attach_own_thread(named.picture.cuda_device());
        const HostArray flat = named.picture.geometry.shapes.empty() ? HostArray() : outlets.flatten(named.picture);
        const Picture picture = flat.bytes().empty() ? named.picture : Picture{flat.bytes().data(), flat.layout()};
        if (outlets.keep && &tiles_.all()[tile] == active_tile()) outlets.keep(picture, is_new);
        canvas_.paint(picture, tiles_.corner_of(tile), tiles_.resampling_of(tile));
        ++tile;
    }
    return true;
}

bool Session::take_picture(const Outlets& outlets, double patience_ms) {
    const bool wants_values = std::ranges::any_of(watches_, [](const auto& entry) { return entry.second.has_moved; });
    bool has_taken = false;
    for (int m = 0; m < std::ssize(members_); ++m) {
        using Wanted = source::Source::Wanted;
        const auto take = [&](source::Frame frame, bool is_new) {
            has_taken = take_frame(m, frame, is_new, outlets) || has_taken;
        };
        const bool takes_old = members_[m].needs_painting || wants_values;
        members_[m].source->lend(std::cref(take), takes_old ? Wanted::any_frame : Wanted::new_frame, patience_ms);
    }
    if (has_taken && has_canvas() && canvas_size_ == tiles_.room()) outlets.show(canvas_.picture());
    pictures_taken_ += has_taken ? 1 : 0;
    return has_taken;
}

std::vector<Session::Label> Session::labels() const {
    std::vector<Label> all;
    // A plugin that is alone has its title in the panel.
    if (tiles_.all().size() == 1 && !members_[tiles_.all()[0].source].status.file.empty()) return all;
    for (const Tile& tile : tiles_.all()) {
        std::vector parts{tile.shown.tile == 0 ? name_of(tile.source, tile.shown.name) : "", tile.shown.caption,
                          tile.shown.part_text()};
        std::erase(parts, "");
        const Tiles::Point corner = tiles_.from_cell(static_cast<int>(all.size()), {0, 0});
        all.push_back({join(parts), corner, tiles_.from_cell(static_cast<int>(all.size()), {1, 0})[0] - corner[0]});
    }
    return all;
}

void Session::watch_value(std::uint64_t pointer, std::optional<Tiles::Point> position) {
    if (!position) {
        watches_.erase(pointer);
        return;
    }
    Watch& watch = watches_[pointer];
    watch.has_moved = std::exchange(watch.position, *position) != *position || watch.has_moved;
}

std::optional<Reading> Session::value_under(std::uint64_t pointer) const {
    const auto found = watches_.find(pointer);
    return found != watches_.end() ? found->second.reading : std::nullopt;
}

}  // namespace easel::control
