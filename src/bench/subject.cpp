#include "bench/subject.h"

#include <glad/gl.h>

#include <algorithm>

namespace easel::bench {

Subject::Subject(const control::Options& options)
    : launch_(control::prepare(options, plugin::ScreenStorage::display)),
      engine_(*launch_.opened.device),
      input_(launch_.input) {
    engine_.adopt(launch_.plugin, input_);
}

void Subject::queue() {
    input_.frame = frames_++;
    input_.time = static_cast<double>(input_.frame) * frame_seconds;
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
    const std::vector<plugin::Pass>& passes = launch_.plugin->plan.passes;
    const auto pass = std::ranges::find(passes, name, &plugin::Pass::name);
    if (pass == passes.end()) fail("{} has no pass \"{}\"", launch_.request.file.string(), name);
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
    const plugin::Param* param = launch_.plugin->plan.find_param(name);
    if (param == nullptr) fail("{} has no parameter \"{}\"", launch_.request.file.string(), name);
    return engine::value_of(*param, input_.params)[0];
}

HostArray Subject::read(std::string_view name) {
    const std::optional<int> resource = launch_.plugin->plan.find_resource(name);
    if (!resource) fail("{} has no buffer \"{}\"", launch_.request.file.string(), name);
    engine_.check_guards();
    return engine_.read_back(*resource);
}

ShownSubject::ShownSubject(control::Launch launch, present::Path path)
    : launch_(std::move(launch)),
      presenter_(path, launch_.opened.device->cuda_ordinal()),
      runner_(*launch_.opened.device, {.input = launch_.input, .fixed_step = true}, {}, nullptr) {
    runner_.offer(launch_.plugin);
}

void ShownSubject::show() {
    while (!runner_.take_picture([&](const Picture& picture) { presenter_.accept(picture); }, 1000)) {
        engine::Status status;
        runner_.get(status);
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
