#include "render.h"

#include <fcntl.h>

#include <algorithm>
#include <cstring>

#include "core/text.h"
#include "destination.h"
#include "engine/first_frame.h"
#include "io/data_name.h"
#include "present/offscreen_renderer.h"
#include "render_monitor.h"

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
    for (const plugin::ResourceSettings& resource : settings.resources) {
        for (const fs::path& file : io::files_behind(resource.file)) {
            if (fs::exists(file)) files.emplace_back(file, '"' + resource.name + '"');
        }
    }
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

class Job {
public:
    /// Compiles, and refuses before the work what could only fail, or do harm, after it.
    Job(const Flags& options, const RenderOptions& render_options, const std::vector<Output>& outputs, Shard shard,
        const FaultPolicy& faults)
        : options_(options),
          render_options_(render_options),
          shard_(std::move(shard)),
          frames_(options.frames.value_or(1)),
          plugin_(prepare(options, std::ranges::all_of(outputs, &Output::is_shown) ? plugin::ScreenStorage::display
                                                                                   : plugin::ScreenStorage::exact)),
          plan_(plugin_->plugin()->plan),
          first_input_(plugin_->input()),
          buffer_(find_buffer(plan_, render_options.buffer)),
          sweeps_(parse_sweeps(options.sweeps, plan_)),
          lease_(lease_at_first_frame(faults)),
          engine_(*lease_) {
        for (const Sweep& sweep : sweeps_) {
            if (sweep.param() != nullptr) swept_.push_back(sweep.param());
        }
        for (const Output& output : outputs) destinations_.emplace_back(output, shard_, frames_, render_options.every);
        if (std::ranges::any_of(destinations_, &Destination::has_record))
            provenance_.emplace(options, render_options, *plugin_, sweeps_);
        survey_files();
        if (std::ranges::any_of(outputs, &Output::is_shown) && buffer_ == 0 && !plan_.draws.empty())
            renderer_.emplace(engine_.device().cuda_ordinal());
        if (!render_options.quiet) report(*plugin_);
        for (const Destination& destination : destinations_) {
            for (const std::string& note : destination.check(engine_.layout(buffer_), video_options()))
                say("note", note);
        }
        say_what_is_saved();
        plan_frames();
        save_preset_if_asked(options, plan_, input_for(frames_ - 1));
    }

    RenderResult run(int raw_descriptor, FaultPolicy faults) {
        std::vector<Pipeline*> pipelines;
        for (Destination& destination : destinations_) {
            destination.open(video_options(), raw_descriptor, render_options_.threads);
            pipelines.push_back(&destination.pipeline());
        }
        const auto close = [&](Ending ending) {
            for (Pipeline* pipeline : pipelines) pipeline->close(ending);
        };
        std::optional<RenderMonitor> monitor;
        const auto wind_up = [&](std::chrono::milliseconds patience) {
            close(Ending::early);
            monitor->erase_bar();
            std::string kept;
            for (const Destination& one : destinations_) kept += one.kept_text(one.pipeline().wait(patience));
            return kept;
        };
        const auto end_process = [&](const std::string& message) {
            prolong_crash_report(patience_after_fault * std::ssize(pipelines));
            faults.end_process(message + wind_up(patience_after_fault));
        };
        const auto abandon_kernel = [&] {
            if (faults.end_process && engine_.busy_ms() > patience_for_kernel_ms) end_process(interrupted_text());
        };
        RenderMonitor::Duties duties{.after_interruption = abandon_kernel};
        if (!render_options_.quiet) duties.progress = [&] { return progress(); };
        monitor.emplace(pipelines, std::move(duties));
        FaultPolicy policy = faults;
        if (faults.end_process) policy.end_process = end_process;
        const FaultWatch watch(engine_, std::move(policy));

        tune_if_asked(options_, engine_, input_for(0));
        engine_.specialize(input_for(0), swept_);
        if (const std::string failure = engine_.specializing_failure(); !failure.empty()) say("warning", failure);
        const Stopwatch clock;
        try {
            close(run_frames());
            for (const Pipeline* pipeline : pipelines) {
                if (const std::string error = pipeline->wait().error; !error.empty()) throw Error(error);
            }
            for (const Destination& one : destinations_) {
                if (one.pipeline().status().written < one.wanted()) throw Error(interrupted_text());
            }
            return {busiest().pipeline().status().written, clock.elapsed_ms() / 1000};
        } catch (const Error& error) {
            const std::string message = error.what() + wind_up(std::chrono::years(1));
            if (dynamic_cast<const UsageError*>(&error) != nullptr) throw UsageError(message);
            throw Error(message);
        }
    }

private:
    [[nodiscard]] source::PluginSource::Lease lease_at_first_frame(const FaultPolicy& faults) const {
        plugin_->edit([&](source::Controls& controls) { controls.input = input_for(0); });
        return watched_lease(*plugin_, faults);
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

    /// The one that takes the most frames.
    [[nodiscard]] const Destination& busiest() const {
        return *std::ranges::max_element(destinations_, {}, &Destination::wanted);
    }

    /// Protects what is read or write-protected, and finds the frames that `--resume` can skip.
    void survey_files() {
        const auto read = files_read(options_, plan_.settings);
        const auto is_finished = [&](const fs::path& target, std::int64_t frame) {
            for (const auto& [file, what] : read) {
                if (std::error_code ignored; fs::equivalent(file, target, ignored)) {
                    fail<UsageError>("-o: {} is the file that {} is read from; choose another name", target.string(),
                                     what);
                }
            }
            if (render_options_.resume && frame < frames_ && provenance_->is_finished(target, input_for(frame)))
                return true;
            if (std::error_code ignored; fs::is_regular_file(target, ignored)) check_writable(target);
            return false;
        };
        for (Destination& destination : destinations_) destination.survey(is_finished);
    }

    [[nodiscard]] io::VideoOptions video_options() const { return {{}, options_.fps, plan_.settings.display.alpha}; }

    void say_what_is_saved() const {
        const auto any = [&](auto test) { return std::ranges::any_of(destinations_, test, &Destination::output); };
        const bool moves = any([](const Output& output) { return output.video_type || output.sequence; });
        if (frames_ == 1 && (moves || !sweeps_.empty()) && !options_.frames)
            say("note", "only one frame is rendered; --frames N gives more");
        if (frames_ > 1 && frames_ <= render_options_.every)
            say("note", "only frame 0 is saved, as --frames counts all the frames that are run");
        const auto is_meant_as_sequence = [](const Output& output) {
            return !output.takes_every_frame() && contains(output.path.filename().string(), "#");
        };
        if (frames_ > 1 && any(is_meant_as_sequence))
            say("note", "only the last frame is saved; a sequence is named like f_%04d.png");
        const bool has_sequence = any([](const Output& output) { return output.sequence.has_value(); });
        if (has_sequence && render_options_.shard.empty() && is_one_of_several_ranks())
            say("warning", "every rank renders all the frames; --shard auto shares them");

        const std::int64_t share = std::ranges::max_element(destinations_, {}, &Destination::share)->share();
        if (!shard_.warning.empty()) say("warning", shard_.warning);
        if (!render_options_.shard.empty()) {
            say("note", fmt::format("shard {}/{}{} has {} of {}, on device {} ({})", shard_.index, shard_.count,
                                    shard_.scheduler.empty() ? "" : ", from " + shard_.scheduler + ",", share,
                                    counted(frames_saved(frames_, render_options_.every)), options_.device,
                                    engine_.device().name()));
        }
        for (const Destination& one : destinations_) {
            if (render_options_.resume && one.output().sequence)
                say("note", fmt::format("resuming: {} of {} already saved", one.finished(), counted(share)));
        }
    }

    [[nodiscard]] std::int64_t next_wanted(std::int64_t frame) const {
        std::int64_t next = Destination::no_frame;
        for (const Destination& destination : destinations_) next = std::min(next, destination.next_wanted(frame));
        return next;
    }

    /// Settles which frames are run.
    void plan_frames() {
        for (const Destination& destination : destinations_) last_ = std::max(last_, destination.last_wanted());
        if (last_ < 0) return;
        first_ = next_wanted(0);

        runs_all_ = !render_options_.independent;
        const std::int64_t unsaved = last_ + 1 - busiest().wanted();
        const auto is_sequence = [](const Destination& one) { return one.output().sequence.has_value(); };
        if (!runs_all_ || unsaved == 0) return;
        if (render_options_.every == 1 && std::ranges::none_of(destinations_, is_sequence)) return;
        const std::string why = plugin::analyze_state(plan_, swept_).why_carried;
        runs_all_ = !why.empty();
        if (!runs_all_ || (render_options_.shard.empty() && !render_options_.resume)) return;
        say("note", fmt::format("replaying the {} not saved here, as {}; with --independent, each would start afresh",
                                counted(unsaved), why));
    }

    Ending run_frames() {
        // Passes that run once must see frame 0, as they do in a whole run.
        const bool from_start =
            runs_all_ || (!render_options_.independent && std::ranges::any_of(plan_.passes, &plugin::Pass::once));
        for (std::int64_t frame = from_start ? 0 : first_; frame <= last_;
             frame = runs_all_ ? frame + 1 : next_wanted(frame + 1)) {
            if (render_options_.independent) engine_.reset();
            engine::FrameInput input = input_for(frame);
            engine_.specialize(input, swept_);
            const bool is_saved = next_wanted(frame) == frame;
            for (int sample = 0; sample < render_options_.samples; ++sample) {
                if (RenderMonitor::interruption() != nullptr) return Ending::early;
                const Stopwatch clock;
                const bool is_seen = runs_ == 0 || (is_saved && sample + 1 == render_options_.samples);
                engine_.run(input, is_seen ? engine::Run::frame : engine::Run::unseen);
                engine_.wait();
                const bool is_last = frame == last_ && sample + 1 == render_options_.samples;
                if ((runs_ == 0 || is_last) && !render_options_.quiet) check_frame(input, clock.elapsed_ms(), is_last);
                input.release_triggers(plan_);
                ++runs_;
            }
            if (frame == last_) engine_.check_guards();
            for (const Destination& destination : destinations_) {
                if (destination.wants(frame) && !save(destination, input)) return Ending::early;
            }
        }
        return Ending::complete;
    }

    void check_frame(const engine::FrameInput& input, double elapsed_ms, bool is_last) {
        if (has_warned_of_frame_) return;
        const bool is_shown = std::ranges::any_of(destinations_, &Output::is_shown, &Destination::output);
        const auto check = runs_ == 0 ? engine::check_first_frame : engine::check_last_frame;
        for (const std::string& warning : check(engine_, {input, elapsed_ms, buffer_, is_shown, is_last})) {
            // The progress bar may be on the line.
            say(isatty(STDERR_FILENO) != 0 ? "\r\033[Kwarning" : "warning", warning);
            has_warned_of_frame_ = true;
        }
    }

    bool save(const Destination& destination, const engine::FrameInput& input) {
        Pipeline& pipeline = destination.pipeline();
        record::FrameLabel label{destination.number_of(input.frame),
                                 destination.has_record() ? provenance_->note_for(input) : ""};
        if (!destination.output().is_shown()) return pipeline.push(engine_.contents(buffer_), As::stored, label);
        if (renderer_) {
            const HostArray drawn = renderer_->draw(engine_.picture());
            return pipeline.push({drawn.bytes().data(), drawn.layout()}, As::stored, std::move(label));
        }
        Picture picture = engine_.contents(buffer_);
        picture.display = plan_.settings.display;
        if (plan_.auto_range) picture.display.range = usable_range(engine_.device().finite_range(picture));
        return pipeline.push(picture, As::shown, std::move(label));
    }

    /// Counts runs of the passes on the way to the first saved frame, and then frames.
    [[nodiscard]] Progress progress() const {
        const std::int64_t written = busiest().pipeline().status().written;
        const double runs = static_cast<double>(runs_all_ ? first_ + 1 : 1) * render_options_.samples;
        if (written > 0 || runs == 1) return {"frames", written, busiest().wanted()};
        const auto total = static_cast<std::int64_t>(std::min(runs, 1e18));
        return {"steps", std::min<std::int64_t>(runs_, total), total};
    }

    [[nodiscard]] static std::string interrupted_text() {
        return fmt::format("interrupted by {}", RenderMonitor::interruption());
    }

    const Flags& options_;
    const RenderOptions& render_options_;
    Shard shard_;
    std::int64_t frames_;
    SharedPlugin plugin_;
    const plugin::Plan& plan_;
    engine::FrameInput first_input_;
    int buffer_;
    std::vector<Sweep> sweeps_;
    std::vector<const plugin::Param*> swept_;
    source::PluginSource::Lease lease_;
    engine::Engine& engine_;
    std::optional<Provenance> provenance_;
    std::optional<present::OffscreenRenderer> renderer_;

    std::vector<Destination> destinations_;
    std::int64_t first_ = 0;  ///< The first and the last frame that is saved.
    std::int64_t last_ = -1;
    bool runs_all_ = true;
    bool has_warned_of_frame_ = false;
    std::atomic<std::int64_t> runs_ = 0;
};

}  // namespace

RenderResult render(const Flags& options, const RenderOptions& render_options, FaultPolicy faults) {
    const std::vector<Output> outputs = parse_outputs(render_options);
    refuse_clashes(outputs, options.save_preset, frames_saved(options.frames.value_or(1), render_options.every));
    const Shard shard = render_options.shard.empty() ? Shard{} : parse_shard(render_options.shard);
    std::optional<ReservedOutput> reserved;
    if (std::ranges::any_of(outputs, &Output::is_raw) && render_options.raw_descriptor == STDOUT_FILENO)
        reserved.emplace();
    Flags placed = options;
    if (!shard.scheduler.empty() && !render_options.device_given) placed.device = device_for(shard, options);
    Job job(placed, render_options, outputs, shard, faults);
    return job.run(reserved ? reserved->descriptor() : render_options.raw_descriptor, std::move(faults));
}

}  // namespace easel::app
