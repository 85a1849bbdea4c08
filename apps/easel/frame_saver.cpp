#include "frame_saver.h"

#include "core/text.h"

#include "figure/lettering.h"
#include "source/plugin_legend.h"

namespace easel::app {

FrameSaver::FrameSaver(engine::Engine& engine, const Flags& flags, const RenderOptions& options, int buffer,
                       bool has_several_frames)
    : engine_(engine), options_(options), buffer_(buffer), labels_buffer_(!flags.overrides.label.empty()) {
    // Enough to tell a saved frame from the next.
    if (has_several_frames || plan().reads(plugin::slot::time))
        time_decimals_ =
            std::max(1, static_cast<int>(std::ceil(std::log10(flags.fps / static_cast<double>(options.every)))));
}

// The plugin's range is meant for the screen, or for the buffer that takes its place.
Display FrameSaver::display_of(int buffer) const {
    Display display = plan().settings.display;
    const Format format = engine_.layout(buffer).format;
    if (buffer != buffer_ && buffer != 0) {
        const Colormap colormap = format.channels == 1 ? display.colormap : Colormap::grey;
        display = {.flip = display.flip, .colormap = colormap, .symmetric = colormap == Colormap::coolwarm};
    }
    // A colour that is on the bar would give NaN a value. Only grey's bar has white.
    display.mark_invalid = options_.figure && display.shows_one_channel(format);
    display.blanks_nan = display.colormap != Colormap::grey;
    return display;
}

Picture FrameSaver::shown_picture(int buffer) {
    if (is_drawn(buffer)) return engine_.picture();
    Picture picture = engine_.contents(buffer);
    picture.display = display_of(buffer);
    const bool fits =
        buffer == buffer_ || buffer == 0 ? plan().auto_range : picture.layout.format.encoding == Encoding::plain;
    if (!fits) return picture;
    const ValueRange found = engine_.device().finite_range(picture);
    picture.display.range = usable_range(found, picture.display);
    if (picture.display.log && found.low > found.high && !options_.quiet && !std::exchange(has_warned_of_log_, true))
        fmt::print(stderr, "warning: a frame has no value above zero, so its logarithmic range shows nothing\n");
    return picture;
}

figure::Legend FrameSaver::legend_of(int buffer) {
    if (!options_.figure) return {};
    figure::Legend legend = source::plugin_legend(engine_, buffer, streams_.sampler(), true);
    if (buffer == 0 || (buffer == buffer_ && labels_buffer_)) return legend;
    legend.label = plan().resources[buffer].settings.name + (engine_.layout(buffer).format.channels > 1 ? ".x" : "");
    return legend;
}

std::shared_ptr<const figure::Page> FrameSaver::page_for(const Picture& picture, const figure::Legend& legend,
                                                         double time) const {
    if (!options_.figure)
        return options_.scale > 1 ? std::make_shared<const figure::Page>(picture.layout.extent, options_.scale)
                                  : nullptr;
    return std::make_shared<const figure::Page>(
        figure::Subject{picture, legend}, options_.scale, plan().settings.title,
        time_decimals_ ? fmt::format("t = {:.{}f}", time, *time_decimals_) : "");
}

Layout FrameSaver::prepare(const Destination& destination) {
    const int buffer = destination.buffer();
    Layout layout = engine_.layout(buffer);
    if (!destination.output().is_shown()) return layout;
    if (layout.extent.depth > 1 || layout.format.channels > 4) {
        fail<UsageError>("{}: {} {} is not a picture; save it as .npy", buffer == buffer_ ? "--buffer" : "--save",
                         to_string(layout.extent, layout.dimensions), layout.format.name());
    }
    if (is_drawn(buffer) && !renderer_) renderer_.emplace(engine_.device().cuda_ordinal());
    const figure::Legend legend = legend_of(buffer);
    try {
        const auto page =
            page_for(is_drawn(buffer) ? engine_.picture() : Picture{nullptr, layout, display_of(buffer)}, legend, 0);
        return {page ? page->size() : layout.extent, layout.dimensions, rgba8};
    } catch (const Error& error) {
        fail<UsageError>("{}: {}", options_.figure ? "--figure" : "--scale", error.what());
    }
}

std::vector<std::string> FrameSaver::warnings() const {
    if (!options_.figure) return {};
    const plugin::Settings& settings = plan().settings;
    const Axes axes = settings.figure.axes.value_or(Axes{});
    std::vector<std::string> all;
    const std::string missing =
        figure::missing_characters(settings.title + settings.figure.label + axes.x.label + axes.y.label);
    if (!missing.empty()) all.push_back(fmt::format("the figure's font lacks {}, so boxes are drawn there", missing));
    if (!display_of(buffer_).shows_one_channel(engine_.layout(buffer_).format) &&
        (settings.figure.contours > 0 || !settings.figure.label.empty())) {
        all.emplace_back(
            "the picture is in colour, so it has no colour bar and no contours; --buffer NAME draws a buffer of one "
            "channel");
    }
    return all;
}

bool FrameSaver::save(const Destination& destination, const engine::FrameInput& input, std::string note) {
    using As = engine::Download::As;
    const int buffer = destination.buffer();
    record::Pipeline& pipeline = destination.pipeline();
    record::FrameLabel label{destination.number_of(input.frame), std::move(note)};
    if (!destination.output().is_shown()) return pipeline.push(engine_.contents(buffer), As::stored, std::move(label));

    figure::Legend legend = legend_of(buffer);
    const Picture picture = shown_picture(buffer);
    if (options_.figure)
        figure::complete(legend, picture, plan().settings.figure.contours, figure::saved_detail, streams_.sampler());
    label.page = page_for(picture, legend, input.time);
    if (!is_drawn(buffer) || !renderer_) return pipeline.push(picture, As::shown, std::move(label));
    const HostArray drawn = renderer_->draw(picture);
    return pipeline.push({drawn.bytes().data(), drawn.layout()}, As::stored, std::move(label));
}

}  // namespace easel::app
