#include "engine/scene.h"

#include "core/text.h"
#include "engine/camera.h"

namespace easel::engine {
namespace {

void check_sizes(const plugin::Plan& plan, const plugin::Draw& draw, const Stores& stores) {
    const plugin::DrawSettings& settings = plan.settings.draws[&draw - plan.draws.data()];
    const Layout& layout = stores[draw.positions]->layout();
    const Extent extent = layout.extent;
    const auto size = [](const Layout& of) { return to_string(of.extent, of.dimensions); };
    if (extent.count() > most_vertices) {
        plugin::fail_at(settings.positions.where, "\"{}\" is {}; a draw takes {} vertices at most",
                        settings.positions.text, size(layout), most_vertices);
    }
    if (settings.primitive == Primitive::mesh && (extent.width < 2 || extent.height < 2)) {
        plugin::fail_at(settings.positions.where, "the mesh \"{}\" is {}; it must be 2x2 or more",
                        settings.positions.text, size(layout));
    }
    if (!draw.colors || !settings.colors) return;
    const Layout& colors = stores[*draw.colors]->layout();
    const bool same_rows = settings.primitive == Primitive::points || colors.dimensions == 1 || colors.extent == extent;
    if (colors.extent.count() != extent.count() || !same_rows) {
        plugin::fail_at(settings.colors->where,
                        "\"{0}\" is {1} and \"{2}\" is {3}, but each vertex needs one colour; give \"{0}\" "
                        "size = \"{2}.size\"",
                        settings.colors->text, size(colors), settings.positions.text, size(layout));
    }
}

}  // namespace

void Scene::look_through(const Orbit& camera) { geometry_ = geometry_for(camera); }

void Scene::settle(const plugin::Plan& plan, std::span<const double> slots, const Stores& stores) {
    shapes_.resize(plan.draws.size());
    copies_.resize(stores.size());
    for (std::size_t i = 0; i < plan.draws.size(); ++i) {
        const plugin::Draw& draw = plan.draws[i];
        const plugin::DrawSettings& settings = plan.settings.draws[i];
        const auto place = [&](const std::optional<plugin::Value>& value) {
            return value ? value->where : settings.positions.where;
        };
        check_sizes(plan, draw, stores);
        const Layout& layout = stores[draw.positions]->layout();
        const auto all = static_cast<double>(layout.extent.count());
        const double count = draw.count ? plugin::round_up((*draw.count)(slots)) : all;
        if (!(count >= 0 && count <= all)) {
            plugin::fail_at(place(settings.count), "\"count\" would be {}; \"{}\" has room for 0 to {}", count,
                            settings.positions.text, all);
        }
        const double point_size = draw.point_size(slots);
        if (!(point_size >= 0 && point_size <= largest_point)) {
            plugin::fail_at(place(settings.point_size), "\"point_size\" would be {}; the range is 0 to {} pixels",
                            point_size, largest_point);
        }
        shapes_[i] = {.primitive = settings.primitive,
                      .layout = layout,
                      .color_format = draw.colors ? stores[*draw.colors]->layout().format : Format{},
                      .count = point_size > 0 ? static_cast<std::size_t>(count) : 0,
                      .point_size = static_cast<float>(point_size),
                      .blend = settings.blend};
    }
}

Geometry Scene::lend(const plugin::Plan& plan, const Stores& stores, backend::Device& device) {
    const auto contents = [&](int resource) -> const void* {
        Store& store = *stores[resource];
        if (device.kind() != backend::Kind::opencl) return device.picture(store.memory(), store.layout()).data;
        // OpenCL lends one picture at a time, and that is the screen.
        copies_[resource].resize(store.layout().size_bytes());
        store.memory().read(0, copies_[resource]);
        return copies_[resource].data();
    };
    for (std::size_t i = 0; i < shapes_.size(); ++i) {
        const plugin::Draw& draw = plan.draws[i];
        shapes_[i].positions = contents(draw.positions);
        shapes_[i].colors = draw.colors ? contents(*draw.colors) : nullptr;
    }
    geometry_.shapes = shapes_;
    return geometry_;
}

}  // namespace easel::engine
