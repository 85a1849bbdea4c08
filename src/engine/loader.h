#pragma once

#include <functional>
#include "compile/compiler.h"
#include "engine/input.h"
#include "plugin/overrides.h"

namespace easel::engine {

/// A plugin as the user asked for it.
struct Request {
    std::filesystem::path file;
    plugin::Overrides overrides;
    plugin::ScreenStorage storage = plugin::ScreenStorage::exact;
};

/// A compiled plugin, ready for an Engine. It never changes.
struct CompiledPlugin {
    plugin::Plan plan;
    compile::Binary binary;
    /// The contents of inputs, and of buffers that start from a file.
    std::map<std::string, std::shared_ptr<const HostArray>> files;
    /// The inputs among `files` that follow `time`; `files` has their first frames.
    std::map<std::string, std::shared_ptr<Feed>> feeds;
    /// If the plan stores the screen for display: compiles the same version with the screen stored exactly. Blocks,
    /// and throws Error.
    std::function<std::shared_ptr<const CompiledPlugin>()> compile_exact;
    /// It was compiled with little optimization, to be shown until the final build follows. Its speed means nothing.
    bool is_quick = false;
    /// Unique to a load in this process. The builds of one load share it, and their `files` and `feeds`.
    std::uint64_t version = 0;
};

[[nodiscard]] plugin::Settings read_settings(const Request& request);

/// Loads one plugin, again and again as its files change. One thread at a time may use it.
class Loader {
public:
    /// The compiler must outlive it.
    Loader(Request request, const compile::Compiler& compiler) : request_(std::move(request)), compiler_(compiler) {}

    /// Reads, binds and compiles. Blocks, and throws Error. An input that has not changed is the same object as before.
    [[nodiscard]] std::shared_ptr<const CompiledPlugin> load();

    /// Whether a file that the last load read, or looked for, has been written, replaced, made or removed since.
    [[nodiscard]] bool is_stale() const;

    /// For the next load.
    void set_request(Request request) { request_ = std::move(request); }

    [[nodiscard]] const compile::Compiler& compiler() const { return compiler_; }

private:
    /// Equal for as long as a file is untouched.
    using Stamp = std::array<std::int64_t, 4>;
    struct Input {
        std::string recipe;
        Stamp stamp;
        InputContents contents;
    };

    static Stamp stamp_of(const std::filesystem::path& file);
    /// A file keeps its first stamp of a load, as a later one would hide a save made since it was first read.
    Stamp watch(const std::filesystem::path& file) { return watched_.try_emplace(file, stamp_of(file)).first->second; }
    compile::Sources watch_sources(const plugin::Code& code);
    /// Reads the file if it has changed.
    const InputContents& input_for(const plugin::ResourceSettings& resource);
    /// After that, reads it again if the plan wants it in another format.
    const InputContents& input_for(const plugin::Resource& resource);

    Request request_;
    const compile::Compiler& compiler_;
    std::map<std::filesystem::path, Stamp> watched_;
    std::map<std::string, Input> inputs_;
    std::optional<plugin::Exports> last_exports_;
};

}  // namespace easel::engine
