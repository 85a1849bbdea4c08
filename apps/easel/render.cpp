#include "render.h"

#include <algorithm>

#include "core/text.h"
#include "destination.h"
#include "engine/first_frame.h"
#include "frame_saver.h"
#include "io/data_name.h"
#include "measure_table.h"
#include "render_monitor.h"
#include "render_notes.h"
#include "render_span.h"
#include "render_watch.h"
#include "reserved_output.h"
#include "state_saver.h"

namespace easel::app {
namespace {

using record::Ending;
using record::Output;
using record::Pipeline;

/// How long a process that a kernel has killed may go on saving the frames before it.
constexpr std::chrono::seconds patience_after_fault(4);
/// How long an interruption waits for a kernel.
constexpr double patience_for_kernel_ms = 1000;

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

int find_buffer(const plugin::Plan& plan, const std::string& name, std::string_view flag) {
    if (const std::optional<int> found = plan.find_resource(name)) return *found;
    fail<UsageError>("{}: there is no buffer \"{}\"; {}", flag, name, suggest(name, plan.resource_names()));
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

plugin::ScreenStorage storage_for(const Flags& options, const RenderOptions& render_options,
                                  const RenderOutputs& outputs) {
    const bool needs_values =
        render_options.figure || !options.save_state.empty() || !std::ranges::all_of(outputs.frames, &Output::is_shown);
    return needs_values ? plugin::ScreenStorage::exact : plugin::ScreenStorage::display;
}

Flags starting_from(Flags options, const RenderSpan& span) {
    options.state = span.state;
    return options;
}

class Job {
public:
    /// Compiles, and refuses before the work what could only fail, or do harm, after it.
    Job(const Flags& options, const RenderOptions& render_options, const RenderOutputs& outputs, Shard shard,
        RenderSpan span, const FaultPolicy& faults)
        : options_(options),
          render_options_(render_options),
          shard_(std::move(shard)),
          span_(std::move(span)),
          plugin_(prepare(starting_from(options, span_), storage_for(options, render_options, outputs))),
          plan_(plugin_->plugin()->plan),
          first_input_(plugin_->input()),
          buffer_(find_buffer(plan_, render_options.buffer, "--buffer")),
          sweeps_(parse_sweeps(options.sweeps, plan_)),
          lease_(lease_at_first_frame(faults)),
          engine_(*lease_),
          saver_(engine_, options, render_options, buffer_, span_.end > 1) {
        for (const Sweep& sweep : sweeps_) {
            if (sweep.param() != nullptr) swept_.push_back(sweep.param());
        }
        for (const Output& output : outputs.frames) {
            const int buffer = output.buffer.empty() ? buffer_ : find_buffer(plan_, output.buffer, "--save");
            destinations_.emplace_back(output, buffer, shard_, span_, render_options.every);
        }
        if (std::ranges::any_of(destinations_, &Destination::has_record))
            provenance_.emplace(options, render_options, *plugin_, sweeps_);
        survey_files(outputs.tables);
        if (!render_options.quiet) report(*plugin_);
        if (!span_.state.empty()) {
            for (const std::string& warning : source::StateFile(span_.state).restore(engine_, input_for(span_.first)))
                say("warning", warning);
        }
        for (const Destination& destination : destinations_) {
            for (const std::string& note : destination.check(saver_.prepare(destination), video_options()))
                say("note", note);
        }
        for (const std::string& warning : saver_.warnings()) say("warning", warning);
        if (!render_options.quiet)
            say_what_is_saved({options, render_options, span_, shard_, destinations_, tables_},
                              engine_.device().name());
        plan_frames();
        save_preset_if_asked(options, plan_, input_for(span_.end - 1));
    }

    /// With a listener, it can be watched there.
    RenderResult run(int raw_descriptor, FaultPolicy faults, const std::optional<web::Listener>& listener) {
        std::vector<Pipeline*> pipelines;
        for (Destination& destination : destinations_) {
            destination.open(video_options(), raw_descriptor, render_options_.threads);
            pipelines.push_back(&destination.pipeline());
        }
        const auto close = [&](Ending ending) {
            for (Pipeline* pipeline : pipelines) pipeline->close(ending);
        };
        if (listener) {
            watch_.emplace(*listener, engine_, buffer_, input_for(span_.first), [this] { return progress(); });
            if (!tables_.empty())
                tables_.front().read_kept_rows([this](const engine::MeasureRow& row) { watch_->note_measures(row); });
        }
        std::optional<RenderMonitor> monitor;
        const auto wind_up = [&](std::chrono::milliseconds patience) {
            close(Ending::early);
            monitor->erase_bar();
            std::string kept;
            for (const Destination& one : destinations_) kept += one.kept_text(one.pipeline().wait(patience));
            for (const MeasureTable& table : tables_) kept += table.kept_text();
            return kept + state_.kept_text();
        };
        const auto end_process = [&](const std::string& message) {
            prolong_crash_report(patience_after_fault * std::ssize(pipelines));
            const std::string report = message + wind_up(patience_after_fault);
            if (watch_) watch_->stop(report);
            faults.end_process(report);
        };
        // A state is worth waiting for, and must not be ahead of the frames that are saved.
        const auto abandon_kernel = [&] {
            if (faults.end_process && !state_.is_wanted() && engine_.busy_ms() > patience_for_kernel_ms)
                end_process(interrupted_text());
        };
        RenderMonitor::Duties duties{.after_interruption = abandon_kernel};
        if (!render_options_.quiet) duties.progress = [&] { return progress(); };
        if (watch_) duties.on_tick = [this] { watch_->note_progress(); };
        monitor.emplace(state_.is_wanted() ? std::vector<Pipeline*>() : pipelines, std::move(duties));
        FaultPolicy policy = faults;
        if (faults.end_process) policy.end_process = end_process;
        const FaultWatch watch(engine_, std::move(policy));

        tune_if_asked(options_, engine_, input_for(span_.first));
        if (span_.state.empty()) engine_.specialize(input_for(0), swept_);
        if (const std::string failure = engine_.specializing_failure(); !failure.empty()) say("warning", failure);
        const Stopwatch clock;
        try {
            const Ending ending = run_frames();
            close(ending);
            for (const Pipeline* pipeline : pipelines) {
                // A signal may have ended an encoder too.
                const std::string error = pipeline->wait().error;
                if (!error.empty() && RenderMonitor::interruption() != nullptr) save_state();
                if (!error.empty()) throw Error(error);
            }
            save_state();
            const auto is_short = [](const Destination& one) { return one.pipeline().status().written < one.wanted(); };
            if (ending == Ending::early || std::ranges::any_of(destinations_, is_short))
                throw Error(interrupted_text());
            if (watch_) watch_->finish();
            return {written(), clock.elapsed_ms() / 1000};
        } catch (const Error& error) {
            const std::string message = error.what() + wind_up(std::chrono::years(1));
            if (watch_) watch_->stop(message);
            if (dynamic_cast<const UsageError*>(&error) != nullptr) throw UsageError(message);
            throw Error(message);
        }
    }

private:
    [[nodiscard]] source::PluginSource::Lease lease_at_first_frame(const FaultPolicy& faults) const {
        plugin_->edit([&](source::Controls& controls) { controls.input = input_for(span_.first); });
        return watched_lease(*plugin_, faults);
    }

    void say(std::string_view kind, std::string_view text) const {
        if (!render_options_.quiet) fmt::print(stderr, "{}: {}\n", kind, text);
    }

    [[nodiscard]] engine::FrameInput input_for(std::int64_t frame) const {
        engine::FrameInput input = first_input_;
        if (frame > span_.origin || (frame == span_.first && span_.first_sample > 0)) input.release_triggers(plan_);
        input.frame = frame;
        input.time += static_cast<double>(frame) / options_.fps;
        const std::int64_t last = std::max<std::int64_t>(1, frames() - 1);
        const double fraction = static_cast<double>(frame - span_.origin) / static_cast<double>(last);
        for (const Sweep& sweep : sweeps_) sweep.apply(fraction, input);
        return input;
    }

    [[nodiscard]] std::int64_t frames() const { return span_.end - span_.origin; }
    [[nodiscard]] const std::string& name_of(int buffer) const { return plan_.resources[buffer].settings.name; }

    /// The destination that takes the most frames. There must be one.
    [[nodiscard]] const Destination& busiest() const {
        return *std::ranges::max_element(destinations_, {}, &Destination::wanted);
    }
    [[nodiscard]] std::int64_t wanted() const { return destinations_.empty() ? 0 : busiest().wanted(); }
    [[nodiscard]] std::int64_t written() const {
        return destinations_.empty() ? 0 : busiest().pipeline().status().written;
    }

    /// Protects what is read or write-protected, and finds the frames that `--resume` can skip.
    void survey_files(const std::vector<fs::path>& tables) {
        const auto read = files_read(options_, plan_.settings);
        const auto protect = [&](const fs::path& target, std::string_view flag) {
            for (const auto& [file, what] : read) {
                if (std::error_code ignored; fs::equivalent(file, target, ignored)) {
                    fail<UsageError>("{}: {} is the file that {} is read from; choose another name", flag,
                                     target.string(), what);
                }
            }
        };
        for (Destination& destination : destinations_) {
            const Output& output = destination.output();
            destination.survey([&](const fs::path& target, std::int64_t frame) {
                protect(target, output.buffer.empty() ? "-o" : "--save");
                if (render_options_.resume && frame < span_.end &&
                    provenance_->is_finished(target, input_for(frame), name_of(destination.buffer())))
                    return true;
                if (std::error_code ignored; fs::is_regular_file(target, ignored)) check_writable(target);
                return false;
            });
            if (output.video_type && is_same_file(options_.state, options_.save_state) && fs::exists(output.path))
                fail<UsageError>("-o: {} may hold the earlier frames; give this part another name",
                                 output.path.string());
        }
        protect(options_.save_state, "--save-state");
        for (const fs::path& file : tables) {
            if (plan_.measures.empty()) {
                fail<UsageError>(
                    "-o: {} would have no measures; add some under [measures], or with --measure "
                    "'total=sum({})'",
                    file.string(), plan_.resource_names().back());
            }
            protect(file, "-o");
            tables_.emplace_back(file, plan_.measures, span_.first);
        }
    }

    [[nodiscard]] io::VideoOptions video_options() const { return {{}, options_.fps, plan_.settings.display.alpha}; }

    [[nodiscard]] std::int64_t next_saved(std::int64_t frame) const {
        std::int64_t next = Destination::no_frame;
        for (const Destination& destination : destinations_) next = std::min(next, destination.next_wanted(frame));
        return next;
    }

    [[nodiscard]] std::int64_t next_wanted(std::int64_t frame) const {
        const std::int64_t measured = frames_saved(frame, render_options_.every) * render_options_.every;
        return std::min(next_saved(frame), tables_.empty() ? Destination::no_frame : measured);
    }

    /// Settles which frames are run.
    void plan_frames() {
        for (const Destination& destination : destinations_) last_ = std::max(last_, destination.last_wanted());
        if (!tables_.empty()) last_ = std::max(last_, (span_.end - 1) / render_options_.every * render_options_.every);
        if (state_.is_wanted()) last_ = span_.end - 1;
        if (last_ < span_.first) return;
        first_ = std::min(next_wanted(span_.first), last_);

        runs_all_ = !render_options_.independent;
        const std::int64_t unsaved = last_ + 1 - wanted();
        const auto is_sequence = [](const Destination& one) { return one.output().sequence.has_value(); };
        if (!runs_all_ || unsaved == 0 || state_.is_wanted() || !span_.state.empty()) return;
        if (render_options_.every == 1 && std::ranges::none_of(destinations_, is_sequence)) return;
        const std::string why = plugin::analyze_state(plan_, swept_).why_carried;
        runs_all_ = !why.empty();
        const bool resumes = std::ranges::any_of(destinations_, &Destination::finished);
        if (!runs_all_ || (render_options_.shard.empty() && !resumes)) return;
        say("note", fmt::format("replaying the {} not saved here, as {}; with --independent, each would start afresh",
                                counted(unsaved), why));
    }

    Ending run_frames() {
        // Passes that run once must see frame 0, as they do in a whole run.
        const bool from_start =
            runs_all_ || (!render_options_.independent && std::ranges::any_of(plan_.passes, &plugin::Pass::once));
        for (std::int64_t frame = from_start ? span_.first : first_; frame <= last_;
             frame = runs_all_ ? frame + 1 : next_wanted(frame + 1)) {
            if (render_options_.independent) engine_.reset();
            engine::FrameInput input = input_for(frame);
            engine_.specialize(input, swept_);
            for (int sample = frame == span_.first ? span_.first_sample : 0; sample < render_options_.samples;
                 ++sample) {
                if (RenderMonitor::interruption() != nullptr) return Ending::early;
                if (state_.is_due() && !save_state_meanwhile()) return Ending::early;
                run_sample(input, sample);
                input.release_triggers(plan_);
            }
            if (frame == last_) engine_.check_guards();
            for (const Destination& one : destinations_) {
                if (!one.wants(frame)) continue;
                if (watch_) watch_->wait_for_room(one.pipeline(), input);
                if (!saver_.save(one, input,
                                 one.has_record() ? provenance_->note_for(input, name_of(one.buffer())) : ""))
                    return Ending::early;
            }
        }
        return Ending::complete;
    }

    void run_sample(const engine::FrameInput& input, int sample) {
        const bool ends_frame = sample + 1 == render_options_.samples;
        const bool is_last = ends_frame && input.frame == last_;
        const bool is_seen = runs_ == 0 || is_last || (ends_frame && next_saved(input.frame) == input.frame);
        const Stopwatch clock;
        engine_.run(input, is_seen ? engine::Run::frame : engine::Run::unseen);
        if (ends_frame && !tables_.empty() && input.frame % render_options_.every == 0) meter_.queue(input);
        engine_.wait();
        meter_.collect([this](const engine::MeasureRow& row) {
            for (MeasureTable& table : tables_) table.add(row);
            if (watch_) watch_->note_measures(row);
        });
        if ((runs_ == 0 || is_last) && !render_options_.quiet) check_frame(input, clock.elapsed_ms(), is_last);
        ++runs_;
        state_.note(input, ends_frame ? 0 : sample + 1, first_input_.time, options_.fps);
        if (watch_) watch_->note_run(input, ends_frame, is_last || RenderMonitor::interruption() != nullptr);
    }

    /// False if an output has failed.
    bool save_state_meanwhile() {
        const auto has_failed = [](const Destination& one) { return !one.pipeline().drain().error.empty(); };
        if (std::ranges::any_of(destinations_, has_failed)) return false;
        save_state();
        return true;
    }

    void save_state() {
        if (!state_.is_wanted()) return;
        for (MeasureTable& table : tables_) table.flush();
        state_.save(engine_);
    }

    void check_frame(const engine::FrameInput& input, double elapsed_ms, bool is_last) {
        // A state's first frame was checked when it ran.
        if (has_warned_of_frame_ || !span_.state.empty()) return;
        const bool is_shown = std::ranges::any_of(
            destinations_, [&](const Destination& one) { return one.output().is_shown() && one.buffer() == buffer_; });
        const auto check = runs_ == 0 ? engine::check_first_frame : engine::check_last_frame;
        for (const std::string& warning : check(engine_, {input, elapsed_ms, buffer_, is_shown, is_last})) {
            // The progress bar may be on the line.
            say(isatty(STDERR_FILENO) != 0 ? "\r\033[Kwarning" : "warning", warning);
            has_warned_of_frame_ = true;
        }
    }

    /// Counts runs of the passes on the way to the first frame that it saves, and then frames. What an earlier try has
    /// done is included.
    [[nodiscard]] Progress progress() const {
        const auto steps_in = [&](std::int64_t frames) {
            return static_cast<std::int64_t>(std::min(static_cast<double>(frames) * render_options_.samples, 1e18));
        };
        const bool has_later_frames = wanted() > 1;
        const std::int64_t until = has_later_frames ? first_ : last_;
        const std::int64_t earlier = steps_in(span_.first - span_.origin) + span_.first_sample;
        const std::int64_t total = steps_in(runs_all_ ? until - span_.origin + 1 : 1);
        if (wanted() > 0 && (written() > 0 || total - earlier == 1))
            return {"frames", busiest().finished() + written(), busiest().share()};
        return {has_later_frames ? "steps to the next frame" : "steps", std::min(earlier + runs_, total), total};
    }

    [[nodiscard]] static std::string interrupted_text() {
        return fmt::format("interrupted by {}", RenderMonitor::interruption());
    }

    const Flags& options_;
    const RenderOptions& render_options_;
    Shard shard_;
    RenderSpan span_;
    SharedPlugin plugin_;
    const plugin::Plan& plan_;
    engine::FrameInput first_input_;
    int buffer_;
    std::vector<Sweep> sweeps_;
    std::vector<const plugin::Param*> swept_;
    source::PluginSource::Lease lease_;
    engine::Engine& engine_;
    std::optional<Provenance> provenance_;
    FrameSaver saver_;
    engine::Meter meter_{engine_};

    std::vector<Destination> destinations_;
    std::deque<MeasureTable> tables_;
    StateSaver state_{options_};
    std::int64_t first_ = 0;  ///< The first and the last frame that is saved.
    std::int64_t last_ = -1;
    bool runs_all_ = true;
    bool has_warned_of_frame_ = false;
    std::atomic<std::int64_t> runs_ = 0;
    std::optional<RenderWatch> watch_;
};

}  // namespace

RenderResult render(const Flags& options, const RenderOptions& render_options, FaultPolicy faults) {
    const RenderOutputs outputs = parse_outputs(options, render_options);
    const RenderSpan span = span_of(options, render_options);
    refuse_clashes(outputs, options, frames_saved(span.end, render_options.every));
    if (span.first >= span.end) {
        fmt::print(stderr,
                   "note: {} has the state after {} already, so nothing is left to do, and no output is written\n",
                   span.state, counted(span.first));
        return {};
    }
    const Shard shard = render_options.shard.empty() ? Shard{} : parse_shard(render_options.shard);
    std::optional<ReservedOutput> reserved;
    if (std::ranges::any_of(outputs.frames, &Output::is_raw) && render_options.raw_descriptor == STDOUT_FILENO)
        reserved.emplace();
    Flags placed = with_state_clock(starting_from(options, span));
    placed.state = options.state;
    if (!shard.scheduler.empty() && !render_options.device_given) placed.device = device_for(shard, options);
    std::optional<web::Listener> listener;
    web::ServeOptions address = render_options.address;
    address.is_view_only = true;
    if (render_options.watch) listener.emplace(address);
    Job job(placed, render_options, outputs, shard, span, faults);
    return job.run(reserved ? reserved->descriptor() : render_options.raw_descriptor, std::move(faults), listener);
}

}  // namespace easel::app
