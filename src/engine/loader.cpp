#include "engine/loader.h"

#include <sys/stat.h>

#include <algorithm>
#include <future>

#include "compile/dependencies.h"
#include "compile/diagnostics.h"
#include "core/files.h"
#include "core/hash.h"
#include "core/stopwatch.h"
#include "core/text.h"
#include "engine/data_file.h"
#include "engine/entry_points.h"
#include "io/data_name.h"

namespace easel::engine {

namespace {

std::string code_hash(const plugin::Settings& settings, const compile::Sources& sources) {
    std::string hashes = hash_hex(read_file(settings.file));
    for (const compile::SourceFile& file : sources.files) hashes += hash_hex(file.text);
    return hash_hex(hashes);
}

std::uint64_t next_version() {
    static std::atomic<std::uint64_t> last = 0;
    return ++last;
}

bool is_editable(const compile::SourceFile& file) {
    std::error_code ignored;
    return (fs::status(file.path, ignored).permissions() & fs::perms::owner_write) != fs::perms::none;
}

/// What a quick build put in such variables would be lost to the final one.
bool has_variables(const plugin::Plan& plan) {
    return plan.any_step([](const plugin::Pass&, const plugin::Step& step) { return step.function.keeps_values(); });
}

compile::Sources also_abandoned_if(compile::IsAbandoned is_unwanted, compile::Sources sources) {
    sources.is_abandoned = [is_unwanted = std::move(is_unwanted), earlier = std::move(sources.is_abandoned)] {
        return is_unwanted() || (earlier && earlier());
    };
    return sources;
}

}  // namespace

/// A build on a thread of its own, which is abandoned if its result has not been taken when this goes.
class Loader::EarlyBuild {
public:
    using Build = std::function<Built(const compile::Sources&, const std::function<void()>& on_probed)>;

    EarlyBuild(const compile::Sources& sources, Build build) {
        const auto run = [this, build = std::move(build)](const compile::Sources& own) {
            const auto on_probed = [this] { std::call_once(probe_flag_, [&] { probed_.set_value(); }); };
            try {
                Built built = build(own, on_probed);
                on_probed();
                return built;
            } catch (...) {
                on_probed();
                throw;
            }
        };
        result_ =
            std::async(std::launch::async, run, also_abandoned_if([this] { return is_unwanted_.load(); }, sources));
    }
    EarlyBuild(const EarlyBuild&) = delete;
    EarlyBuild& operator=(const EarlyBuild&) = delete;
    ~EarlyBuild() { abandon(); }

    void wait_for_probe() { probed_.get_future().wait(); }
    void abandon() { is_unwanted_ = true; }
    [[nodiscard]] Built take() { return result_.get(); }

private:
    std::atomic<bool> is_unwanted_ = false;
    std::once_flag probe_flag_;
    std::promise<void> probed_;
    std::future<Built> result_;
};

plugin::Settings read_settings(const Request& request) {
    if (is_data_file(request.file)) return open_data_file(request.file, request.overrides).settings;
    plugin::Settings settings = plugin::read_settings(request.file);
    plugin::apply(request.overrides, settings);
    return settings;
}

plugin::Language requested_language(const Request& request) {
    return is_data_file(request.file) ? plugin::Language::cuda : read_settings(request).code.language;
}

Loader::Stamp Loader::stamp_of(const std::filesystem::path& file) {
    struct stat status{};
    if (stat(file.c_str(), &status) != 0) return {};
    return {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

Loader::Stamp Loader::watch(const std::filesystem::path& file) {
    const std::lock_guard lock(watched_mutex_);
    return watched_.try_emplace(file, stamp_of(file)).first->second;
}

std::vector<Loader::Stamp> Loader::watch_data(const std::filesystem::path& name) {
    // This comes first, as a header says which the other files are.
    std::vector<Stamp> stamps{watch(name)};
    for (const std::filesystem::path& file : io::files_behind(name)) stamps.push_back(watch(file));
    return stamps;
}

bool Loader::is_stale() const {
    const std::lock_guard lock(watched_mutex_);
    return std::ranges::any_of(watched_, [](const auto& entry) { return stamp_of(entry.first) != entry.second; });
}

compile::Sources Loader::watch_sources(const plugin::Code& code) {
    for (const std::filesystem::path& file : code.files) watch(file);
    const compile::Sources listed = compile::gather_sources(code);
    for (const compile::SourceFile& file : listed.files) watch(file.path);
    for (const std::filesystem::path& file : listed.other_paths) watch(file);
    // Read again now that they are stamped, so that no save falls between the two.
    compile::Sources sources = compile::gather_sources(code);
    sources.on_dependency = [this, start = std::chrono::system_clock::now()](const std::filesystem::path& file) {
        const Stamp stamp = stamp_of(file);
        const std::lock_guard lock(watched_mutex_);
        // If it was saved too late for the compiler, a blank stamp asks for another load.
        watched_.try_emplace(file, compile::changed_since(file, start) ? Stamp{} : stamp);
    };
    return sources;
}

// A new input file does not count: one that is written again and again would keep any compile from ending.
compile::IsAbandoned Loader::when_saved_again(const compile::Sources& sources) {
    std::map<std::filesystem::path, Stamp> stamps;
    for (const compile::SourceFile& file : sources.files) stamps[file.path] = watch(file.path);
    for (const std::filesystem::path& file : sources.other_paths) stamps[file] = watch(file);
    return [stamps = std::move(stamps), was_saved = std::make_shared<std::atomic<bool>>(false)] {
        if (std::ranges::any_of(stamps, [](const auto& entry) { return stamp_of(entry.first) != entry.second; }))
            *was_saved = true;
        return was_saved->load();
    };
}

plugin::Settings Loader::load_settings(std::vector<std::string>& guesses) {
    watch(request_.file);
    if (!is_data_file(request_.file)) return read_settings(request_);
    watch_data(data_input(request_.file, request_.overrides).file);
    OpenedData opened = open_data_file(request_.file, request_.overrides);
    inputs_[data_input_name] = {.contents = std::move(opened.contents)};
    guesses.push_back(std::move(opened.guess));
    return std::move(opened.settings);
}

const InputContents& Loader::input_for(const plugin::ResourceSettings& resource) {
    const std::string recipe = fmt::format(
        "{} {} {} {} {} {} {} {}", resource.role == plugin::Role::input, resource.rescale, resource.file.string(),
        resource.format ? resource.format->name() : "", resource.size ? resource.size->toml() : "",
        resource.delimiter.value_or(' '), resource.skip_rows.value_or(-1), resource.skip_columns.value_or(-1));
    const std::vector<Stamp> stamps = watch_data(resource.file);
    Input& input = inputs_[resource.name];
    if (input.recipe != recipe || input.stamps != stamps) input = {recipe, stamps, read_input(resource)};
    return input.contents;
}

const InputContents& Loader::input_for(const plugin::Resource& resource) {
    InputContents& contents = inputs_.at(resource.settings.name).contents;
    if (contents.array->format() == resource.format) return contents;
    const plugin::FileLayout file = contents.file;
    contents = read_input(resource.settings, resource.format);
    if (contents.array->extent() != file.layout.extent) {
        inputs_.erase(resource.settings.name);
        fail("{} changed while it was read", shown_path(resource.settings.file));
    }
    contents.file = file;
    return contents;
}

bool Loader::is_quick_build_worth_it() const {
    const compile::QuickTerms terms = compiler_.quick_terms();
    // It saves about half of the final build's time, and its first frame must not use that up.
    return final_ms_ > terms.least_final_ms && frame_ms_ * (terms.slowdown - 1) < final_ms_ / 2;
}

Loader::Built Loader::build(const compile::Sources& sources, const plugin::Exports& exports, bool may_be_quick,
                            const compile::Probe& probe) {
    if (auto binary = may_be_quick ? compiler_.build_quickly(sources, exports, probe) : std::nullopt)
        return {std::move(*binary), true};
    probe.on_done();
    const Stopwatch clock;
    Built built{compiler_.build(sources, exports)};
    if (!built.binary.was_cached) final_ms_ = clock.elapsed_ms();
    return built;
}

std::function<void()> Loader::warm_up(compile::IsAbandoned is_unwanted) const {
    if (!editable_sources_) return nullptr;
    return [&compiler = compiler_, sources = also_abandoned_if(std::move(is_unwanted), *editable_sources_),
            exports = last_exports_.value_or(plugin::Exports{})] { compiler.warm_up(sources, exports); };
}

std::shared_ptr<const CompiledPlugin> Loader::load() { return load(Builds::final_only).plugin; }

Loader::Reloaded Loader::reload() { return load(Builds::quick_first); }

Loader::Reloaded Loader::load(Builds builds) {
    {
        // If this load fails early, a change to any file of the last one is still worth another try.
        const std::lock_guard lock(watched_mutex_);
        for (auto& [file, stamp] : watched_) stamp = stamp_of(file);
    }
    std::vector<std::string> guesses;
    plugin::Settings settings = load_settings(guesses);
    compile::Sources sources = watch_sources(settings.code);
    sources.is_abandoned = when_saved_again(sources);
    editable_sources_ = std::ranges::any_of(sources.files, is_editable) ? std::optional(sources) : std::nullopt;
    if (builds == Builds::final_only) sources.is_abandoned = nullptr;

    settings.code_hash = code_hash(settings, sources);

    plugin::FileLayouts layouts;
    for (const plugin::ResourceSettings& resource : settings.resources) {
        if (resource.bound) {
            layouts[resource.name] = {*resource.bound};
        } else if (is_data_file(request_.file) && resource.name == data_input_name) {
            layouts[resource.name] = inputs_.at(resource.name).contents.file;
        } else if (resource.role == plugin::Role::input || !resource.file.empty()) {
            layouts[resource.name] = input_for(resource).file;
        }
    }
    // An input that is gone must not keep its memory, or its decoder.
    std::erase_if(inputs_, [&](const auto& entry) { return !layouts.contains(entry.first); });

    const auto build_as = [&](const plugin::Settings& chosen, Notes notes) {
        notes.guesses.insert(notes.guesses.begin(), guesses.begin(), guesses.end());
        sources.code.calls = chosen.code.calls;
        return plan_and_build(chosen, sources, layouts, notes, builds);
    };
    if (settings.code.language == plugin::Language::opencl) return build_as(settings, {});

    const compile::HostOutline outline(sources);
    resolve_calls(settings, outline);
    const compile::OutlinedFunction* launcher = guess_call(settings, outline);
    const auto build_with_launcher = [&] {
        plugin::Settings guessed = settings;
        const std::string guess = take_guess(guessed, *launcher);
        Reloaded loaded =
            build_as(guessed, {{guess}, doubt_set_up(guessed, outline), sets_constants(guessed, outline)});
        guessed_call_ = launcher->name;
        return loaded;
    };
    // Trying the kernels again at each save would double the wait.
    if (launcher != nullptr && launcher->name == guessed_call_) return build_with_launcher();
    try {
        return build_as(settings, {{}, doubt_set_up(settings, outline), sets_constants(settings, outline)});
    } catch (const Error& error) {
        const bool is_usage = dynamic_cast<const UsageError*>(&error) != nullptr;
        std::string message = error.what() + advice_on_calls(settings, outline);
        try {
            if (launcher != nullptr) return build_with_launcher();
        } catch (const Error& second) {
            const std::vector<std::string> errors = compile::error_lines(second.what());
            if (errors.empty() || !contains(message, errors[0]))
                message += fmt::format("\nNor can the launcher \"{}\" be called:\n{}", launcher->name, second.what());
        }
        if (is_usage) throw UsageError(message);
        throw Error(message);
    }
}

Loader::Reloaded Loader::plan_and_build(plugin::Settings settings, const compile::Sources& sources,
                                        const plugin::FileLayouts& layouts, const Notes& notes, Builds builds) {
    // Most edits leave the signatures alone, so the build starts while they are read, on that assumption.
    const bool prefers_quick = builds == Builds::quick_first && is_quick_build_worth_it();
    std::vector<std::string> names = plugin::named_functions(settings);
    // The constants are described with the kernels, and this name is never an error.
    if (names.empty() && notes.sets_constants) names = {"pixel"};
    std::optional<EarlyBuild> early;
    // Where there are only calls, the build that gives their signatures is the one that runs.
    if (std::exchange(last_calls_, sources.code.calls) != sources.code.calls || names.empty()) last_exports_.reset();
    if (last_exports_) {
        early.emplace(sources, [this, exports = *last_exports_, quick = prefers_quick && !last_had_variables_,
                                probed = names == last_names_ ? names : std::vector<std::string>{}](
                                   const compile::Sources& same, const std::function<void()>& on_probed) {
            return build(same, exports, quick, {probed, on_probed});
        });
        early->wait_for_probe();
    }
    const plugin::Signatures signatures = compiler_.read_signatures(sources, names);
    auto loaded = std::make_shared<CompiledPlugin>();
    loaded->version = next_version();
    try {
        loaded->plan = plugin::make_plan(std::move(settings), signatures, layouts, request_.storage);
    } catch (const UsageError&) {
        throw;
    } catch (const Error& error) {
        // How a file was read may be why it does not fit.
        std::string message = error.what();
        for (const auto& [name, input] : inputs_) {
            for (const std::string& note : input.contents.notes) message += "\nnote: " + note;
        }
        throw Error(message);
    }
    loaded->plan.guesses.insert(loaded->plan.guesses.begin(), notes.guesses.begin(), notes.guesses.end());
    std::ranges::copy(notes.warnings, std::back_inserter(loaded->plan.warnings));
    for (const plugin::Resource& resource : loaded->plan.resources) {
        const std::string& name = resource.settings.name;
        if (resource.settings.file.empty()) continue;
        const InputContents& input = input_for(resource);
        loaded->files[name] = input.array;
        if (input.feed) loaded->feeds[name] = input.feed;
        std::ranges::copy(input.notes, std::back_inserter(loaded->plan.warnings));
    }
    loaded->compile_again = [&compiler = compiler_, code = sources.code,
                             fingerprint = sources.fingerprint](const plugin::Exports& exports) {
        const auto unchanged_sources = [&] {
            compile::Sources now = compile::gather_sources(code);
            if (now.fingerprint != fingerprint) fail("it has been edited since it was loaded");
            return now;
        };
        compile::Binary binary = compiler.build(unchanged_sources(), exports);
        // The compiler reads the files itself.
        std::ignore = unchanged_sources();
        return binary;
    };
    if (loaded->plan.stores_display) {
        loaded->compile_exact = [&compiler = compiler_, settings = loaded->plan.settings, signatures, layouts,
                                 files = loaded->files, feeds = loaded->feeds, again = loaded->compile_again,
                                 version = loaded->version] {
            plugin::Plan plan = plugin::make_plan(settings, signatures, layouts);
            compile::Binary binary = compiler.build(compile::gather_sources(settings.code), plan.exports);
            return std::make_shared<const CompiledPlugin>(
                CompiledPlugin{std::move(plan), std::move(binary), files, feeds, {}, again, false, version});
        };
    }
    const bool keeps_variables = has_variables(loaded->plan);
    const bool guessed_right = last_exports_ == loaded->plan.exports && last_had_variables_ == keeps_variables;
    if (early && !guessed_right) early->abandon();
    Built built =
        guessed_right ? early->take() : build(sources, loaded->plan.exports, prefers_quick && !keeps_variables, {});
    loaded->binary = std::move(built.binary);
    loaded->is_quick = built.is_quick;
    last_exports_ = loaded->plan.exports;
    last_names_ = names;
    last_had_variables_ = keeps_variables;
    if (!built.is_quick) return {loaded};
    const auto finish = [this, loaded](const compile::Sources& from) {
        auto finished = std::make_shared<CompiledPlugin>(*loaded);
        finished->binary = build(from, loaded->plan.exports, false, {}).binary;
        finished->is_quick = false;
        return finished;
    };
    return {loaded, [finish, sources] { return finish(sources); },
            [this, finish, sources] {
                const TemporaryFolder folder;
                return finish(
                    also_abandoned_if([this] { return is_stale(); }, compile::copy_sources(sources, folder.path())));
            }};
}

}  // namespace easel::engine
