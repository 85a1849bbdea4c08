#include "render_span.h"

namespace easel::app {

RenderSpan span_of(const Flags& flags, const RenderOptions& options) {
    RenderSpan span{flags.state, 0, 0, 0, flags.frames.value_or(1)};
    if (flags.state.empty() && flags.save_state.empty()) return span;
    if (options.independent || !options.shard.empty()) {
        fail<UsageError>("{} cannot go with {}, as a state is that of one unbroken run",
                         options.independent ? "--independent" : "--shard",
                         flags.state.empty() ? "--save-state" : "--state");
    }
    const bool resumes = options.resume && !flags.save_state.empty();
    if (resumes && is_same_file(flags.state, flags.save_state)) span.state.clear();
    if (!span.state.empty()) span.origin = source::StateFile(span.state).position().whole_frames();
    span.end += span.origin;
    if (std::error_code ignored;
        resumes && fs::is_regular_file(flags.save_state, ignored) && !fs::is_empty(flags.save_state))
        span.state = flags.save_state;
    if (span.state.empty()) return span;

    const source::RunPosition position = source::StateFile(span.state).position();
    span.first = position.whole_frames();
    span.first_sample = position.samples;
    if (span.first_sample >= options.samples) {
        fail<UsageError>("{} was saved after {} samples of a frame, so --samples must be more than that", span.state,
                         position.samples);
    }
    return span;
}

}  // namespace easel::app
