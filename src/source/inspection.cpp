#include "source/inspection.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/numbers.h"
#include "engine/array.h"
#include "figure/annotation.h"

namespace easel::source {
namespace {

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

Statistics statistics_of(const HostArray& values, int channel) {
    Statistics statistics{.min = INFINITY, .max = -INFINITY};
    for_each_value(values, channel, [&](double value) {
        if (!std::isfinite(value)) {
            ++(std::isnan(value) ? statistics.nans : statistics.infinities);
            return;
        }
        statistics.min = std::min(statistics.min, value);
        statistics.max = std::max(statistics.max, value);
        if (value > 0) statistics.least_above_zero = std::min(statistics.least_above_zero, value);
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

}  // namespace

std::string NamedPicture::part_text() const {
    if (whole.depth > 1) return fmt::format("slice {} of 0 to {}", slice, whole.depth - 1);
    if (!is_folded()) return "";
    const std::size_t left_out = whole.count() - picture.layout.extent.count();
    return fmt::format("folded into rows of {}{}", picture.layout.extent.width,
                       left_out > 0 ? fmt::format(", without the last {}", left_out) : "");
}

ValueRange Snapshot::full_range() const {
    Display display = of.picture.display;
    display.symmetric = display.symmetric || display.colormap == Colormap::coolwarm;
    const double least = display.log ? statistics.least_above_zero : statistics.min;
    return usable_range({least / unit(), statistics.max / unit()}, display);
}

void Inspector::settle_range(const Offer& offer, const PictureSettings& settings, Picture& picture) {
    Display& display = picture.display;
    const RangeScale scale = settings.scale.value_or(scale_of(display));
    display.log = scale == RangeScale::log;
    display.symmetric = scale == RangeScale::symmetric;
    const auto suits = [&](ValueRange range) {
        return range.low != range.high && (!display.log || std::min(range.low, range.high) > 0);
    };
    if (settings.range && suits(*settings.range)) {
        display.range = *settings.range;
    } else if (offer.fits_range || !suits(display.range)) {
        display.range = usable_range(streams_.finite_range(picture), display);
    } else if (display.symmetric) {
        const auto [low, high] = std::minmax(display.range.low, display.range.high);
        display.range = usable_range({low, high}, display);
    }
}

void Inspector::add_legend(const Offer& offer, const PictureSettings& settings, NamedPicture& named) {
    figure::Legend legend = offer.legend;
    const Picture& picture = named.picture;
    const bool is_flat = !named.is_folded() && picture.layout.extent.height > 1;
    const bool is_field = is_flat && picture.layout.format.channels == 2;
    named.may_have_arrows = is_field || legend.arrows;
    named.contours = settings.contours.value_or(offer.contours);
    named.needs_color_bar =
        figure::Subject{picture, legend}.has_color_bar() && (offer.fits_range || !picture.display.keeps_colors());
    named.shows_legend = settings.shows_legend;
    if (is_field && settings.arrows.value_or(offer.has_own_arrows))
        legend.arrows = figure::sample_arrows(picture, streams_.sampler());
    if (settings.arrows == false) legend.arrows.reset();
    figure::complete(legend, picture, is_flat ? named.contours : 0, figure::live_detail, streams_.sampler());
    if (named.is_folded()) legend.axes.reset();
    if (!legend.is_empty()) named.legend = std::make_shared<const figure::Legend>(std::move(legend));
}

NamedPicture Inspector::apply(const Offer& offer, const PictureSettings& settings) {
    const Extent whole = offer.picture.layout.extent;
    NamedPicture named{.name = std::string(offer.name),
                       .picture = offer.picture,
                       .whole = whole,
                       .slice = std::clamp(settings.slice.value_or(offer.slice), 0, whole.depth - 1),
                       .has_values = true};
    Picture& picture = named.picture;
    picture.layout = {{whole.width, whole.height}, 2, picture.layout.format};
    picture.data = static_cast<const std::byte*>(picture.data) + named.slice * picture.layout.size_bytes();

    Display& display = picture.display;
    display.channel = settings.channel < picture.layout.format.channels ? settings.channel : -1;
    display.mark_invalid = true;
    display.colormap = settings.colormap.value_or(display.colormap);
    settle_range(offer, settings, picture);
    if (offer.may_fold && whole.depth == 1) picture.layout.extent = folded(picture.layout.extent);
    add_legend(offer, settings, named);
    return named;
}

double Inspector::due_in_ms() const { return std::max(150.0, 4 * cost_ms_) - since_snapshot_.elapsed_ms(); }

double Inspector::catches_up_in_ms() const { return is_behind_ ? due_in_ms() : INFINITY; }

void Inspector::follow(const NamedPicture& picture, const PictureSettings& settings, bool is_moving) {
    is_behind_ = is_moving && snapshot_ && snapshot_->of.name == picture.name && snapshot_->settings == settings &&
                 due_in_ms() > 0;
    if (is_behind_) return;
    since_snapshot_.lap_ms();
    Picture slice = picture.picture;
    slice.layout.extent = {picture.whole.width, picture.whole.height};
    auto snapshot = std::make_shared<Snapshot>(Snapshot{picture, settings, engine::read_back(slice)});
    snapshot->statistics = statistics_of(snapshot->values, slice.display.channel);
    snapshot_ = std::move(snapshot);
    cost_ms_ = since_snapshot_.lap_ms();
}

void Inspector::forget() {
    snapshot_.reset();
    is_behind_ = false;
}

}  // namespace easel::source
