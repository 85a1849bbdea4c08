#include "render_notes.h"

#include <algorithm>

#include "core/text.h"

namespace easel::app {
namespace {

void note(std::string_view text) { fmt::print(stderr, "note: {}\n", text); }
void warn(std::string_view text) { fmt::print(stderr, "warning: {}\n", text); }

void say_what_is_left_out(const PlannedRender& render) {
    using record::Output;
    const auto any = [&](auto test) { return std::ranges::any_of(render.destinations, test, &Destination::output); };
    const SettingFlags& given = render.flags.overrides;
    if (!given.measures.empty() && render.tables.empty()) note("the measures are not saved; -o FILE.csv saves them");
    if (!render.options.figure && std::ssize(figure_flags(given)) > (given.log ? 1 : 0))
        note("labels, axes, contours and arrows are drawn only with --figure");

    const std::int64_t frames = render.span.end - render.span.origin;
    const bool moves = any([](const Output& output) { return output.video_type || output.sequence; });
    if (frames == 1 && (moves || !render.tables.empty() || !render.flags.sweeps.empty()) && !render.flags.frames)
        note("only one frame is rendered; --frames N gives more");
    if (render.span.origin == 0 && frames > 1 && frames <= render.options.every)
        note("only frame 0 is saved, as --frames counts all the frames that are run");
    const auto is_meant_as_sequence = [](const Output& output) {
        return !output.takes_every_frame() && contains(output.path.filename().string(), "#");
    };
    if (frames > 1 && any(is_meant_as_sequence))
        note("only the last frame is saved; a sequence is named like f_%04d.png");
    const bool has_sequence = any([](const Output& output) { return output.sequence.has_value(); });
    if (has_sequence && render.options.shard.empty() && is_one_of_several_ranks())
        warn("every rank renders all the frames; --shard auto shares them");
}

void say_which_shard(const PlannedRender& render, std::string_view device_name) {
    const Shard& shard = render.shard;
    if (!shard.warning.empty()) warn(shard.warning);
    if (render.options.shard.empty()) return;
    note(fmt::format("shard {}/{}{} has {} of {}, on device {} ({})", shard.index, shard.count,
                     shard.scheduler.empty() ? "" : ", from " + shard.scheduler + ",",
                     std::ranges::max_element(render.destinations, {}, &Destination::share)->share(),
                     counted(frames_saved(render.span.end, render.options.every)), render.flags.device, device_name));
}

void say_what_is_resumed(const PlannedRender& render) {
    for (const MeasureTable& table : render.tables) {
        if (!table.note().empty()) note(table.note());
    }
    if (const RenderSpan& span = render.span; span.first > span.origin) {
        note(fmt::format("resuming from {}, after {} of {}", span.state, span.first - span.origin,
                         counted(span.end - span.origin)));
    }
    for (const Destination& one : render.destinations) {
        if (render.options.resume && one.output().sequence)
            note(fmt::format("resuming: {} of {} already saved", one.finished(), counted(one.share())));
    }
}

}  // namespace

void say_what_is_saved(const PlannedRender& render, std::string_view device_name) {
    say_what_is_left_out(render);
    if (!render.destinations.empty()) say_which_shard(render, device_name);
    say_what_is_resumed(render);
}

}  // namespace easel::app
