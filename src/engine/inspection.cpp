#include "engine/inspection.h"

#include <algorithm>
#include <cmath>

#include "core/numbers.h"

namespace easel::engine {
namespace {

struct Choice {
    int resource;
    int slice;
};

Choice choose(const Engine& engine, const Inspection& inspection) {
    int resource = engine.plugin()->plan.find_resource(inspection.resource).value_or(0);
    if (engine.layout(resource).format.channels > 4) resource = 0;
    return {resource, std::clamp(inspection.slice, 0, engine.layout(resource).extent.depth - 1)};
}

Extent folded(Extent extent) {
    constexpr int longest_row = 256;
    if (extent.height > 1 || extent.width <= longest_row) return {extent.width, extent.height};
    const int side = static_cast<int>(std::ceil(std::sqrt(extent.width)));
    for (int width = side; width <= 2 * side; ++width) {
        if (extent.width % width == 0) return {width, extent.width / width};
    }
    return {side, extent.width / side};
}

template <class Visit>
void for_each_value(const HostArray& values, int channel, Visit visit) {
    const Format format = values.format();
    const int first = std::clamp(channel, 0, format.channels - 1);
    const int end = channel < 0 ? std::min(format.channels, 3) : first + 1;
    const std::byte* const data = values.bytes().data();
    for (std::size_t element = 0; element < values.extent().count(); ++element) {
        for (int c = first; c < end; ++c) {
            const std::size_t index = element * format.channels + c;
            visit(format.scalar == Scalar::f32 ? reinterpret_cast<const float*>(data)[index]
                                               : load_scalar(data + index * size_bytes(format.scalar), format.scalar));
        }
    }
}

}  // namespace

Statistics statistics_of(const HostArray& values, int channel) {
    Statistics statistics{.min = INFINITY, .max = -INFINITY};
    for_each_value(values, channel, [&](double value) {
        if (!std::isfinite(value)) {
            ++(std::isnan(value) ? statistics.nans : statistics.infinities);
            return;
        }
        statistics.min = std::min(statistics.min, value);
        statistics.max = std::max(statistics.max, value);
    });
    if (statistics.min > statistics.max) statistics.min = statistics.max = 0;
    std::array<std::size_t, 64> counts{};
    // Halved, so that the span of any two doubles is finite.
    const double span = statistics.max / 2 - statistics.min / 2;
    for_each_value(values, channel, [&](double value) {
        if (!std::isfinite(value)) return;
        const double place = span > 0 ? (value / 2 - statistics.min / 2) / span : 0;
        ++counts[std::min(counts.size() - 1, static_cast<std::size_t>(place * counts.size()))];
    });
    std::ranges::transform(counts, statistics.histogram.begin(),
                           [](std::size_t count) { return static_cast<float>(count); });
    return statistics;
}

ValueRange Snapshot::full_range() const {
    const double unit = values.format().encoding == Encoding::plain ? 1 : range_of(values.format().scalar).highest;
    return usable_range({static_cast<float>(statistics.min / unit), static_cast<float>(statistics.max / unit)});
}

Snapshot take_snapshot(Engine& engine, const Inspection& inspection) {
    const auto [resource, slice] = choose(engine, inspection);
    const plugin::Plan& plan = engine.plugin()->plan;
    Snapshot snapshot{
        .of = inspection, .values = engine.read_slice(resource, slice), .slices = engine.layout(resource).extent.depth};
    snapshot.shown = resource == 0 ? snapshot.values.extent() : folded(snapshot.values.extent());
    const Format format = snapshot.values.format();
    const int channel = inspection.channel < format.channels ? inspection.channel : -1;
    snapshot.statistics = statistics_of(snapshot.values, channel);

    Display& display = snapshot.display;
    if (resource == 0) display = plan.settings.display;
    if (format.encoding == Encoding::plain && (resource != 0 || plan.auto_range)) {
        display.range = snapshot.full_range();
    }
    display.flip = plan.settings.display.flip;
    display.channel = channel;
    display.mark_invalid = true;
    display.colormap = inspection.colormap.value_or(display.colormap);
    if (inspection.range && inspection.range->low != inspection.range->high) display.range = *inspection.range;
    return snapshot;
}

Picture inspected_picture(Engine& engine, const Snapshot& snapshot) {
    const auto [resource, slice] = choose(engine, snapshot.of);
    // The screen keeps the geometry that is drawn over it.
    Picture picture = resource == 0 ? engine.picture() : engine.slice(resource, slice);
    if (resource != 0) picture.layout.extent = folded(picture.layout.extent);
    picture.display = snapshot.display;
    return picture;
}

}  // namespace easel::engine
