#include "engine/loader.h"

#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>

#include "compile/dependencies.h"
#include "core/files.h"
#include "core/hash.h"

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

}  // namespace

plugin::Settings read_settings(const Request& request) {
    plugin::Settings settings = plugin::read_settings(request.file);
    plugin::apply(request.overrides, settings);
    return settings;
}

Loader::Stamp Loader::stamp_of(const std::filesystem::path& file) {
    struct stat status{};
    if (stat(file.c_str(), &status) != 0) return {};
    return {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

bool Loader::is_stale() const {
    return std::ranges::any_of(watched_, [](const auto& entry) { return stamp_of(entry.first) != entry.second; });
}

compile::Sources Loader::watch_sources(const plugin::Code& code) {
    for (const std::filesystem::path& file : code.files) watch(file);
    const compile::Sources listed = compile::gather_sources(code);
    for (const compile::SourceFile& file : listed.files) watch(file.path);
    for (const std::filesystem::path& file : listed.other_paths) watch(file);
    // Read again now that they are stamped, so that no save falls between the two.
    compile::Sources sources = compile::gather_sources(code);
    sources.on_dependency = [this, start = std::chrono::system_clock::now(),
                             mutex = std::make_shared<std::mutex>()](const std::filesystem::path& file) {
        const Stamp stamp = stamp_of(file);
        const std::lock_guard lock(*mutex);
        // If it was saved too late for the compiler, a blank stamp asks for another load.
        watched_.try_emplace(file, compile::changed_since(file, start) ? Stamp{} : stamp);
    };
    return sources;
}

const InputContents& Loader::input_for(const plugin::ResourceSettings& resource) {
    const std::string recipe = fmt::format(
        "{} {} {} {} {} {} {} {}", resource.role == plugin::Role::input, resource.rescale, resource.file.string(),
        resource.format ? resource.format->name() : "", resource.size ? resource.size->toml() : "",
        resource.delimiter.value_or(' '), resource.skip_rows.value_or(-1), resource.skip_columns.value_or(-1));
    const Stamp stamp = watch(resource.file);
    Input& input = inputs_[resource.name];
    if (input.recipe != recipe || input.stamp != stamp) input = {recipe, stamp, read_input(resource)};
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

std::shared_ptr<const CompiledPlugin> Loader::load() {
    // If this load fails early, a change to any file of the last one is still worth another try.
    for (auto& [file, stamp] : watched_) stamp = stamp_of(file);
    watch(request_.file);
    plugin::Settings settings = read_settings(request_);
    const compile::Sources sources = watch_sources(settings.code);

    settings.code_hash = code_hash(settings, sources);

    plugin::FileLayouts layouts;
    for (const plugin::ResourceSettings& resource : settings.resources) {
        if (resource.bound) {
            layouts[resource.name] = {*resource.bound};
        } else if (resource.role == plugin::Role::input || !resource.file.empty()) {
            layouts[resource.name] = input_for(resource).file;
        }
    }
    // An input that is gone must not keep its memory, or its decoder.
    std::erase_if(inputs_, [&](const auto& entry) { return !layouts.contains(entry.first); });

    // Most edits leave the signatures alone, so the build starts while they are read, on that assumption.
    std::future<compile::Binary> early;
    if (last_exports_)
        early =
            std::async(std::launch::async, [&, exports = *last_exports_] { return compiler_.build(sources, exports); });
    const plugin::Signatures signatures = compiler_.read_signatures(sources, plugin::named_functions(settings));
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
    for (const plugin::Resource& resource : loaded->plan.resources) {
        const std::string& name = resource.settings.name;
        if (resource.settings.file.empty()) continue;
        const InputContents& input = input_for(resource);
        loaded->files[name] = input.array;
        if (input.feed) loaded->feeds[name] = input.feed;
        std::ranges::copy(input.notes, std::back_inserter(loaded->plan.warnings));
    }
    if (loaded->plan.stores_display) {
        loaded->compile_exact = [&compiler = compiler_, settings = loaded->plan.settings, signatures, layouts,
                                 files = loaded->files, feeds = loaded->feeds, version = loaded->version] {
            plugin::Plan plan = plugin::make_plan(settings, signatures, layouts);
            compile::Binary binary = compiler.build(compile::gather_sources(settings.code), plan.exports);
            return std::make_shared<const CompiledPlugin>(
                CompiledPlugin{std::move(plan), std::move(binary), files, feeds, {}, false, version});
        };
    }
    loaded->binary =
        last_exports_ == loaded->plan.exports ? early.get() : compiler_.build(sources, loaded->plan.exports);
    last_exports_ = loaded->plan.exports;
    return loaded;
}

}  // namespace easel::engine
