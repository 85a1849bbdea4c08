#include "render.h"

#include <fcntl.h>

#include <algorithm>
#include <cstring>

#include "core/text.h"
#include "io/ffmpeg.h"
#include "present/offscreen_renderer.h"
#include "provenance.h"
#include "render_monitor.h"
#include "shard.h"

namespace easel::app {
namespace {

using As = engine::Download::As;
using record::Ending;
using record::Output;
using record::Pipeline;

/// How long a process that a kernel has killed may go on saving the frames before it.
constexpr std::chrono::seconds patience_after_fault(4);
/// How long an interruption waits for a kernel.
constexpr double patience_for_kernel_ms = 1000;

/// Keeps standard output for raw frames: meanwhile, whatever kernels print goes to standard error.
class ReservedOutput {
public:
    ReservedOutput() : original_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)) {
        if (original_.get() < 0) fail("cannot write to standard output: {}", std::strerror(errno));
        if (isatty(original_.get()) != 0)
            fail<UsageError>("-o -: standard output is a terminal; send the raw frames to a pipe or a file");
        redirect(STDERR_FILENO);
    }
    ReservedOutput(const ReservedOutput&) = delete;
    ReservedOutput& operator=(const ReservedOutput&) = delete;
    ~ReservedOutput() { redirect(original_.get()); }

    [[nodiscard]] int descriptor() const { return original_.get(); }

private:
    static void redirect(int descriptor) {
        std::fflush(stdout);
        dup2(descriptor, STDOUT_FILENO);
    }

    Descriptor original_;
};

/// Every file that the render reads, with what it is to the user.
std::vector<std::pair<fs::path, std::string>> files_read(const Flags& options, const plugin::Settings& settings) {
    std::vector<std::pair<fs::path, std::string>> files{{settings.file, "the plugin"}, {options.preset, "the preset"}};
    for (const fs::path& file : settings.code.files) files.emplace_back(file, "the plugin");
    for (const plugin::ResourceSettings& resource : settings.resources)
        files.emplace_back(resource.file, '"' + resource.name + '"');
    std::erase_if(files, [](const auto& file) { return file.first.empty(); });
    return files;
}

int find_buffer(const plugin::Plan& plan, const std::string& name) {
    if (const std::optional<int> found = plan.find_resource(name)) return *found;
    fail<UsageError>("--buffer: there is no buffer \"{}\"; {}", name, suggest(name, plan.resource_names()));
}

std::vector<Sweep> parse_sweeps(const std::vector<std::string>& texts, const plugin::Plan& plan) {
    std::vector<Sweep> sweeps;
    sweeps.reserve(texts.size());
    for (const std::string& text : texts) {
        const std::string& name = sweeps.emplace_back(text, plan).name();
        if (std::ranges::count(sweeps, name, &Sweep::name) > 1)
            fail<UsageError>("--sweep: \"{}\" is swept twice", name);
    }
    return sweeps;
}

std::string counted(std::int64_t frames) { return fmt::format("{} frame{}", frames, frames == 1 ? "" : "s"); }

class Job {
public:
    /// Compiles, and refuses before the work what could only fail, or do harm, after it.
    Job(const Flags& options, const RenderOptions& render_options, Output output, Shard shard)
        : options_(options),
          render_options_(render_options),
          output_(std::move(output)),
          shard_(std::move(shard)),
          frames_(options.frames.value_or(1)),
          plugin_(prepare(options, output_.is_shown() ? plugin::ScreenStorage::display : plugin::ScreenStorage::exact)),
          plan_(plugin_->plugin()->plan),
          first_input_(plugin_->input()),
          buffer_(find_buffer(plan_, render_options.buffer)),
          sweeps_(parse_sweeps(render_options.sweeps, plan_)),
          lease_(lease_at_first_frame()),
          engine_(*lease_) {
        if (output_.sequence || (output_.file_type && output_.file_type != io::FileType::npy))
            provenance_.emplace(options, render_options, *plugin_, sweeps_);
        survey_files();
        if (output_.is_shown() && buffer_ == 0 && !plan_.draws.empty())
            renderer_.emplace(engine_.device().cuda_ordinal());
        if (!render_options.quiet) report(*plugin_);
        check_buffer();
        plan_frames();
        save_preset_if_asked(options, plan_, input_for(frames_ - 1));
    }

    RenderResult run(int raw_descriptor, FaultPolicy faults) {
        Pipeline pipeline(make_sink(raw_descriptor), render_options_.threads);
        std::optional<RenderMonitor> monitor;
        const auto wind_up = [&](std::chrono::milliseconds patience) {
            pipeline.close(Ending::early);
            monitor->erase_bar();
            return kept_text(pipeline.wait(patience));
        };
        const auto end_process = [&](const std::string& message) {
            prolong_crash_report(patience_after_fault);
            faults.end_process(message + wind_up(patience_after_fault));
        };
        const auto abandon_kernel = [&] {
            if (faults.end_process && engine_.busy_ms() > patience_for_kernel_ms) end_process(interrupted_text());
        };
        RenderMonitor::Duties duties{.after_interruption = abandon_kernel};
        if (!render_options_.quiet) duties.progress = [&] { return progress(pipeline.status().written); };
        monitor.emplace(pipeline, std::move(duties));
        FaultPolicy policy = faults;
        if (faults.end_process) policy.end_process = end_process;
        const FaultWatch watch(engine_, std::move(policy));

        tune_if_asked(options_, engine_, input_for(0));
        const Stopwatch clock;
        try {
            pipeline.close(run_frames(pipeline));
            const Pipeline::Status status = pipeline.wait();
            if (!status.error.empty()) throw Error(status.error);
            if (status.written < wanted_) throw Error(interrupted_text());
            return {status.written, clock.elapsed_ms() / 1000};
        } catch (const Error& error) {
            const std::string message = error.what() + wind_up(std::chrono::years(1));
            if (dynamic_cast<const UsageError*>(&error) != nullptr) throw UsageError(message);
            throw Error(message);
        }
    }

private:
    [[nodiscard]] source::PluginSource::Lease lease_at_first_frame() const {
        plugin_->edit([&](source::Controls& controls) { controls.input = input_for(0); });
        return plugin_->lease();
    }

    void say(std::string_view kind, std::string_view text) const {
        if (!render_options_.quiet) fmt::print(stderr, "{}: {}\n", kind, text);
    }

    [[nodiscard]] engine::FrameInput input_for(std::int64_t frame) const {
        engine::FrameInput input = first_input_;
        if (frame > 0) input.release_triggers(plan_);
        input.frame = frame;
        input.time += static_cast<double>(frame) / options_.fps;
        const double fraction = frame == 0 ? 0 : static_cast<double>(frame) / static_cast<double>(frames_ - 1);
        for (const Sweep& sweep : sweeps_) sweep.apply(fraction, input);
        return input;
    }

    [[nodiscard]] bool is_wanted(std::int64_t frame) const {
        return output_.takes_every_frame() ? shard_.has(frame) && !finished_.contains(frame) : frame == frames_ - 1;
    }

    /// Protects what is read, and finds the frames that `--resume` can skip.
    void survey_files() {
        const auto protect = [read = files_read(options_, plan_.settings)](const fs::path& target) {
            for (const auto& [file, what] : read) {
                if (std::error_code ignored; fs::equivalent(file, target, ignored)) {
                    fail<UsageError>("-o: {} is the file that {} is read from; choose another name", target.string(),
                                     what);
                }
            }
        };
        if (output_.is_raw()) return;
        if (!output_.sequence) return protect(output_.path);
        for (const std::int64_t frame : output_.sequence->existing()) {
            if (frame >= frames_) break;
            if (!shard_.has(frame)) continue;
            const fs::path file = output_.sequence->file(frame);
            protect(file);
            if (render_options_.resume && provenance_->is_finished(file, input_for(frame))) finished_.insert(frame);
        }
    }

    [[nodiscard]] io::VideoOptions video_options() const {
        return {*output_.video_type, options_.fps, plan_.settings.display.alpha};
    }

    void check_buffer() const {
        Layout layout = engine_.layout(buffer_);
        if (output_.is_shown()) {
            if (layout.extent.depth > 1 || layout.format.channels > 4) {
                fail<UsageError>("--buffer: {} {} is not a picture; save it as .npy",
                                 to_string(layout.extent, layout.dimensions), layout.format.name());
            }
            layout.format = rgba8;
        }
        std::vector<std::string> notes;
        try {
            if (output_.file_type) io::check_fits(*output_.file_type, layout);
            if (output_.video_type) notes = io::check_video(video_options(), layout.extent);
        } catch (const Error& error) {
            fail<UsageError>("-o: {}", error.what());
        }
        if (output_.is_raw())
            notes.push_back(fmt::format("raw frames are {} RGBA, top row first", to_string(layout.extent)));
        for (const std::string& note : notes) say("note", note);
    }

    /// Settles which frames are saved, and which are run.
    void plan_frames() {
        if (frames_ == 1 && (output_.video_type || output_.sequence || !sweeps_.empty()) && !options_.frames)
            say("note", "only one frame is rendered; --frames N gives more");
        if (frames_ > 1 && !output_.takes_every_frame() && contains(output_.path.filename().string(), "#"))
            say("note", "only the last frame is saved; a sequence is named like f_%04d.png");
        if (output_.sequence && render_options_.shard.empty() && is_one_of_several_ranks())
            say("warning", "every rank renders all the frames; --shard auto shares them");
        const std::int64_t share = (frames_ - shard_.index + shard_.count - 1) / shard_.count;
        wanted_ = output_.takes_every_frame() ? share - std::ssize(finished_) : 1;
        if (!shard_.warning.empty()) say("warning", shard_.warning);
        if (!render_options_.shard.empty()) {
            say("note", fmt::format("shard {}/{}{} has {} of {}, on device {} ({})", shard_.index, shard_.count,
                                    shard_.scheduler.empty() ? "" : ", from " + shard_.scheduler + ",", share,
                                    counted(frames_), options_.device, engine_.device().name()));
        }
        if (render_options_.resume)
            say("note", fmt::format("resuming: {} of {} already saved", finished_.size(), counted(share)));
        if (wanted_ == 0) return;

        first_ = output_.takes_every_frame() ? shard_.index : frames_ - 1;
        last_ = output_.takes_every_frame() ? shard_.index + (share - 1) * shard_.count : first_;
        while (!is_wanted(first_)) first_ += shard_.count;
        while (!is_wanted(last_)) last_ -= shard_.count;
        runs_all_ = !render_options_.independent;
        if (!runs_all_ || !output_.sequence || wanted_ == last_ + 1) return;
        std::vector<const plugin::Param*> swept(sweeps_.size());
        std::ranges::transform(sweeps_, swept.begin(), &Sweep::param);
        const std::string why = plugin::analyze_state(plan_, swept).why_carried;
        runs_all_ = !why.empty();
        if (!runs_all_) return;
        say("note", fmt::format("replaying the {} not saved here, as {}; with --independent, each would start afresh",
                                counted(last_ + 1 - wanted_), why));
    }

    [[nodiscard]] std::unique_ptr<record::Sink> make_sink(int raw_descriptor) const {
        if (output_.file_type) return record::make_file_sink(output_);
        return output_.video_type ? record::make_video_sink(output_.path, video_options())
                                  : record::make_raw_sink(raw_descriptor);
    }

    [[nodiscard]] std::int64_t next_to_run(std::int64_t frame) const {
        if (runs_all_) return frame + 1;
        frame = frame < first_ ? first_ : frame + shard_.count;
        while (finished_.contains(frame)) frame += shard_.count;
        return frame;
    }

    Ending run_frames(Pipeline& pipeline) {
        // Passes that run once must see frame 0, as they do in a whole run.
        const bool from_start =
            runs_all_ || (!render_options_.independent && std::ranges::any_of(plan_.passes, &plugin::Pass::once));
        for (std::int64_t frame = from_start ? 0 : first_; frame <= last_; frame = next_to_run(frame)) {
            if (render_options_.independent) engine_.reset();
            engine::FrameInput input = input_for(frame);
            for (int sample = 0; sample < render_options_.samples; ++sample) {
                if (RenderMonitor::interruption() != nullptr) return Ending::early;
                engine_.run(input);
                engine_.wait();
                input.release_triggers(plan_);
                ++runs_;
            }
            if (frame == last_) engine_.check_guards();
            if (is_wanted(frame) && !save(pipeline, input)) return Ending::early;
        }
        return Ending::complete;
    }

    bool save(Pipeline& pipeline, const engine::FrameInput& input) {
        record::FrameLabel label{input.frame, provenance_ ? provenance_->note_for(input) : ""};
        if (renderer_) {
            const HostArray drawn = renderer_->draw(engine_.picture());
            return pipeline.push({drawn.bytes().data(), drawn.layout()}, As::stored, std::move(label));
        }
        Picture picture = engine_.contents(buffer_);
        if (!output_.is_shown()) return pipeline.push(picture, As::stored, std::move(label));
        picture.display = plan_.settings.display;
        if (plan_.auto_range) picture.display.range = usable_range(engine_.device().finite_range(picture));
        return pipeline.push(picture, As::shown, std::move(label));
    }

    /// Counts runs of the passes on the way to the first saved frame, and then frames.
    [[nodiscard]] Progress progress(std::int64_t written) const {
        const double runs = static_cast<double>(runs_all_ ? first_ + 1 : 1) * render_options_.samples;
        if (written > 0 || runs == 1) return {"frames", written, wanted_};
        const auto total = static_cast<std::int64_t>(std::min(runs, 1e18));
        return {"steps", std::min<std::int64_t>(runs_, total), total};
    }

    [[nodiscard]] static std::string interrupted_text() {
        return fmt::format("interrupted by {}", RenderMonitor::interruption());
    }

    /// The end of the message about a render that has not finished.
    [[nodiscard]] std::string kept_text(const Pipeline::Status& status) const {
        const std::int64_t kept = status.written + std::ssize(finished_);
        if (!output_.takes_every_frame() || kept == 0 || status.kept_in.empty()) return "";
        return fmt::format("\n{} of {} went to {}{}", kept, counted(wanted_ + std::ssize(finished_)), status.kept_in,
                           output_.sequence ? "; --resume renders the rest" : "");
    }

    const Flags& options_;
    const RenderOptions& render_options_;
    Output output_;
    Shard shard_;
    std::int64_t frames_;
    SharedPlugin plugin_;
    const plugin::Plan& plan_;
    engine::FrameInput first_input_;
    int buffer_;
    std::vector<Sweep> sweeps_;
    source::PluginSource::Lease lease_;
    engine::Engine& engine_;
    std::optional<Provenance> provenance_;
    std::optional<present::OffscreenRenderer> renderer_;

    std::set<std::int64_t> finished_;  ///< By an earlier run.
    std::int64_t wanted_ = 0;          ///< How many frames this one saves, from `first_` to `last_`.
    std::int64_t first_ = 0;
    std::int64_t last_ = -1;
    bool runs_all_ = true;
    std::atomic<std::int64_t> runs_ = 0;
};

}  // namespace

RenderResult render(const Flags& options, const RenderOptions& render_options, FaultPolicy faults) {
    const Output output = parse_output(render_options.output);
    const Shard shard = render_options.shard.empty() ? Shard{} : parse_shard(render_options.shard);
    if (!output.sequence && (render_options.resume || !render_options.shard.empty())) {
        fail<UsageError>("{} needs a sequence, such as -o f_%04d.png, and not \"{}\"",
                         render_options.resume ? "--resume" : "--shard", render_options.output);
    }
    if (output.video_type) std::ignore = io::require_program("ffmpeg", "writing " + render_options.output);
    std::optional<ReservedOutput> reserved;
    if (output.is_raw() && render_options.raw_descriptor == STDOUT_FILENO) reserved.emplace();

    Flags placed = options;
    if (!shard.scheduler.empty() && !render_options.device_given) placed.device = device_for(shard, options);
    Job job(placed, render_options, output, shard);
    return job.run(reserved ? reserved->descriptor() : render_options.raw_descriptor, std::move(faults));
}

}  // namespace easel::app
