#include "subject.h"

#include <glad/gl.h>

#include <algorithm>

namespace easel::bench {

Subject::Subject(const Flags& options, plugin::ScreenStorage storage)
    : plugin_(prepare(options, storage)), lease_(plugin_->lease()), engine_(*lease_), input_(plugin_->input()) {
    engine_.specialize(input_);
}

void Subject::queue() {
    input_.frame = frames_++;
    input_.time = static_cast<double>(input_.frame) / frames_a_second;
    engine_.run(input_);
}

void Subject::step() {
    queue();
    engine_.wait();
}

Figure Subject::measure_us(Effort effort) {
    return bench::measure_us([&] { queue(); }, [&] { engine_.wait(); }, effort);
}

Figure Subject::measure_pass_us(std::string_view name) {
    const std::vector<plugin::Pass>& passes = engine_.plugin()->plan.passes;
    const auto pass = std::ranges::find(passes, name, &plugin::Pass::name);
    if (pass == passes.end()) fail("{} has no pass \"{}\"", plugin_->request().file.string(), name);
    engine_.set_timing(engine::Engine::Timing::passes);
    for (int warm_up = 0; warm_up < 5; ++warm_up) step();
    std::vector<double> times_us(15);
    for (double& time_us : times_us) {
        step();
        time_us = 1000 * engine_.pass_ms(static_cast<int>(pass - passes.begin()));
    }
    engine_.set_timing(engine::Engine::Timing::none);
    return summarize(std::move(times_us));
}

double Subject::param(std::string_view name) const {
    const plugin::Param* param = engine_.plugin()->plan.find_param(name);
    if (param == nullptr) fail("{} has no parameter \"{}\"", plugin_->request().file.string(), name);
    return engine::value_of(*param, input_.params)[0];
}

HostArray Subject::read(std::string_view name) {
    const std::optional<int> resource = engine_.plugin()->plan.find_resource(name);
    if (!resource) fail("{} has no buffer \"{}\"", plugin_->request().file.string(), name);
    engine_.check_guards();
    return engine_.read_back(*resource);
}

ShownSubject::ShownSubject(SharedPlugin opened, present::Path path)
    : plugin_(std::move(opened)), presenter_(path, plugin_->device().cuda_ordinal()) {
    plugin_->edit([](source::Controls& controls) {
        controls.last_frame = std::numeric_limits<std::int64_t>::max();
        controls.has_window = true;
    });
    plugin_->start(nullptr, 60);
}

void ShownSubject::show() {
    const auto accept = [&](source::Frame frame, bool /*is_new*/) { presenter_.accept(frame[0].picture); };
    while (!plugin_->lend(accept, source::Source::Wanted::new_frame, 1000)) {
        source::Status status;
        plugin_->get(status);
        if (const std::string error = status.load_error + status.frame_error; !error.empty()) fail("{}", error);
    }
    ++frames_;
    draw_and_flush(presenter_);
}

void draw_and_flush(present::Presenter& presenter) {
    presenter.draw({0, 0, presenter.extent().width, presenter.extent().height});
    glFlush();
}

}  // namespace easel::bench
