#include "source/batch.h"

#include <algorithm>

#include "core/fail.h"

namespace easel::source {
namespace {

/// More than this are shown a page at a time.
constexpr int most_tiles = 64;

}  // namespace

BatchSliders::BatchSliders(std::string_view picture, std::span<const BatchAxis> axes, bool tiles)
    : axes_(axes.begin(), axes.end()), tiles_(tiles) {
    for (const BatchAxis& axis : axes_) {
        if (std::ranges::count(axes_, axis.name, &BatchAxis::name) > 1)
            fail("two of its axes are named \"{}\"; each needs its own name", axis.name);
        if (axis.start < 0 || axis.start >= axis.count)
            fail("axis \"{}\" cannot start at {}; it goes from 0 to {}", axis.name, axis.start, axis.count - 1);
        const int page = tiles && &axis == &axes_.back() ? most_tiles : 1;
        param_of_axis_.push_back(axis.count > page ? std::optional(params_.size()) : std::nullopt);
        if (axis.count <= page) continue;
        const auto start_of_page = [&](int index) { return static_cast<double>(index - index % page); };
        params_.push_back({.name = fmt::format("{}[{}]", picture, axis.name),
                           .initial = {start_of_page(axis.start)},
                           .scalar = Scalar::i32,
                           .min = 0,
                           .max = start_of_page(axis.count - 1),
                           .step = page});
    }
}

bool BatchSliders::is_made_from(std::span<const BatchAxis> axes, bool tiles) const {
    return tiles == tiles_ && std::ranges::equal(axes, axes_);
}

BatchSliders::Choice BatchSliders::choice(const engine::ParamValues& values) const {
    Choice chosen;
    for (std::size_t i = 0; i < axes_.size(); ++i) {
        const BatchAxis& axis = axes_[i];
        const int index =
            param_of_axis_[i] ? static_cast<int>(engine::value_of(params_[*param_of_axis_[i]], values)[0]) : 0;
        chosen.first = chosen.first * axis.count + index;
        if (tiles_ && i + 1 == axes_.size()) {
            chosen.first_tile = index;
            chosen.count = std::min(most_tiles, axis.count - index);
        }
        if (axis.count > 1) chosen.places.push_back(fmt::format("{} {}", axis.name, index));
    }
    return chosen;
}

}  // namespace easel::source
