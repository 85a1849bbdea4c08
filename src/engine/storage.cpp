#include "engine/storage.h"

#include <algorithm>

#include "core/text.h"

namespace easel::engine {
namespace {

constexpr double most_elements = 2147483647;

Layout layout_of(const plugin::Resource& resource, std::span<const double> slots) {
    std::array<double, 3> sides{1, 1, 1};
    for (std::size_t axis = 0; axis < resource.size.size(); ++axis)
        sides[axis] = plugin::round_up(resource.size[axis](slots));
    const plugin::ResourceSettings& settings = resource.settings;
    if (!(sides[0] >= 1 && sides[1] >= 1 && sides[2] >= 1 && sides[0] * sides[1] * sides[2] <= most_elements)) {
        plugin::fail_at(settings.size ? settings.size->where : settings.where,
                        "\"{}\" would be {}x{}x{}; each side must be 1 or more, and "
                        "there may be {} elements at most",
                        settings.name, sides[0] + 0.0, sides[1] + 0.0, sides[2] + 0.0, most_elements);
    }
    return {{static_cast<int>(sides[0]), static_cast<int>(sides[1]), static_cast<int>(sides[2])},
            static_cast<int>(resource.size.size()),
            resource.format};
}

}  // namespace

Storage::Storage(backend::Device& device, const CompiledPlugin& plugin, const Storage* earlier)
    : device_(&device), plugin_(&plugin), slots_(plugin.plan.slot_count), stores_(plugin.plan.resources.size()) {
    if (earlier == nullptr) return;
    const plugin::Plan& before = earlier->plugin_->plan;
    for (std::size_t i = 0; i < stores_.size(); ++i) {
        const plugin::ResourceSettings& settings = plugin.plan.resources[i].settings;
        const std::optional<int> same = before.find_resource(settings.name);
        if (same && before.resources[*same].settings.bound == settings.bound) stores_[i] = earlier->stores_[*same];
    }
    for (const plugin::Param& param : plugin.plan.params) {
        const plugin::Param* same = before.find_param(param.name);
        if (same != nullptr && same->initial.size() == param.initial.size())
            set(param.slot, earlier->slots().subspan(same->slot, same->initial.size()));
    }
    set(plugin::slot::window, earlier->slots().subspan(plugin::slot::window, 2));
}

bool Storage::set(int first_slot, std::span<const double> values) {
    const bool changed = !std::equal(values.begin(), values.end(), slots_.begin() + first_slot);
    std::ranges::copy(values, slots_.begin() + first_slot);
    return changed;
}

Layout Storage::settle_layout(int resource) {
    const plugin::Resource& planned = plugin_->plan.resources[resource];
    const Layout layout = layout_of(planned, slots_);
    const Extent extent = layout.extent;
    set(planned.slot, std::array<double, 4>{1.0 * extent.width, 1.0 * extent.height, 1.0 * extent.depth,
                                            static_cast<double>(layout.format.element_bytes())});
    return layout;
}

std::vector<Layout> Storage::wanted_layouts() {
    std::vector<Layout> layouts(stores_.size());
    for (const int index : plugin_->plan.sizing_order) layouts[index] = settle_layout(index);
    return layouts;
}

void Storage::resize(const std::function<void(int)>& on_new) {
    for (const int index : plugin_->plan.sizing_order) {
        const plugin::Resource& resource = plugin_->plan.resources[index];
        const Layout layout = settle_layout(index);
        const auto file = plugin_->files.find(resource.settings.name);
        const std::shared_ptr<const HostArray> initial = file != plugin_->files.end() ? file->second : nullptr;
        std::shared_ptr<Store>& store = stores_[index];
        if (store && store->layout() == layout && store->initial() == initial.get()) continue;
        try {
            store = resource.settings.bound ? std::make_shared<Store>(*device_, layout)
                                            : std::make_shared<Store>(*device_, layout, initial);
        } catch (const Error& error) {
            plugin::fail_at(resource.settings.where, "\"{}\" ({} {}): {}", resource.settings.name,
                            to_string(layout.extent, layout.dimensions), layout.format.name(), error.what());
        }
        on_new(index);
    }
}

bool Storage::follow_feeds(double time) {
    bool moved = false;
    for (const auto& [name, feed] : plugin_->feeds) {
        const int resource = *plugin_->plan.find_resource(name);
        const Feed::Frame frame = feed->at(time);
        const auto [held, is_first] = fed_.try_emplace(resource, frame.index);
        if (std::exchange(held->second, frame.index) == frame.index && !is_first) continue;
        stores_[resource]->write(*frame.contents);
        moved = true;
    }
    return moved;
}

void Storage::restore_initial() {
    for (const std::shared_ptr<Store>& store : stores_) store->restore_initial();
    fed_.clear();
}

}  // namespace easel::engine
