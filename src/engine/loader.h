#pragma once

#include <atomic>
#include <functional>
#include <mutex>

#include "compile/compiler.h"
#include "engine/input.h"
#include "plugin/overrides.h"

namespace easel::engine {

/// A plugin as the user asked for it.
struct Request {
    std::filesystem::path file;  ///< Or a data file, which a built-in plugin then shows.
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
    /// Compiles the same code for other exports. Blocks, and throws Error, as it does once the code has been edited.
    std::function<compile::Binary(const plugin::Exports&)> compile_again;
    /// It was compiled with little optimization, to be shown until the final build follows. Its speed means nothing.
    bool is_quick = false;
    /// Unique to a load in this process. The builds of one load share it, and their `files` and `feeds`.
    std::uint64_t version = 0;

    /// Whether this is the final build that was to follow `earlier`.
    [[nodiscard]] bool finishes(const CompiledPlugin& earlier) const {
        return earlier.is_quick && earlier.version == version;
    }
};

/// Both throw Error. The settings for a data file depend on what it holds, so the first reads all of it.
[[nodiscard]] plugin::Settings read_settings(const Request& request);
[[nodiscard]] plugin::Language requested_language(const Request& request);

/// Loads one plugin, again and again as its files change. One thread at a time may use it. The jobs that it hands out
/// may run on another meanwhile, and it must outlive them.
class Loader {
public:
    /// The first build of a save.
    struct Reloaded {
        std::shared_ptr<const CompiledPlugin> plugin;
        /// If that build is quick: makes the final one. It blocks, and throws as `reload` does.
        std::function<std::shared_ptr<const CompiledPlugin>()> finish;
        /// The same from a copy of the code as it was, for when it has been saved again. It gives up at the next save.
        std::function<std::shared_ptr<const CompiledPlugin>()> finish_from_copy;
    };

    /// The compiler must outlive it.
    Loader(Request request, const compile::Compiler& compiler) : request_(std::move(request)), compiler_(compiler) {}

    /// Reads, binds and compiles. Blocks, and throws Error. An input that has not changed is the same object as before.
    [[nodiscard]] std::shared_ptr<const CompiledPlugin> load();
    /// As `load`, but with a quick build where that gets a picture out sooner. If the code is saved again meanwhile, it
    /// gives up and throws compile::Abandoned.
    [[nodiscard]] Reloaded reload();
    /// A job that readies the compiler for the next save. It gives up once `is_unwanted`, or if that save comes.
    /// Empty if the code is read-only, as the gallery's is.
    [[nodiscard]] std::function<void()> warm_up(compile::IsAbandoned is_unwanted) const;

    /// Tells it how long a frame of the final build takes, as a quick one's is slower. Any thread may call it.
    void expect_frame_ms(double frame_ms) { frame_ms_ = frame_ms; }

    /// Whether a file that the last load read, or looked for, has been written, replaced, made or removed since.
    [[nodiscard]] bool is_stale() const;

    /// For the next load.
    void set_request(Request request) { request_ = std::move(request); }

private:
    /// Equal for as long as a file is untouched.
    using Stamp = std::array<std::int64_t, 4>;
    struct Input {
        std::string recipe;
        std::vector<Stamp> stamps;
        InputContents contents;
    };

    enum class Builds : std::uint8_t { final_only, quick_first };
    struct Built {
        compile::Binary binary;
        bool is_quick = false;
    };
    /// What the text of the code shows.
    struct Notes {
        std::vector<std::string> guesses;
        std::vector<std::string> warnings;
        bool sets_constants = false;
    };
    class EarlyBuild;

    [[nodiscard]] Reloaded load(Builds builds);
    [[nodiscard]] Reloaded plan_and_build(plugin::Settings settings, const compile::Sources& sources,
                                          const plugin::FileLayouts& layouts, const Notes& notes, Builds builds);
    [[nodiscard]] bool is_quick_build_worth_it() const;
    [[nodiscard]] Built build(const compile::Sources& sources, const plugin::Exports& exports, bool may_be_quick,
                              const compile::Probe& probe);
    /// Becomes true when one of the sources is no longer as this load stamped it.
    [[nodiscard]] compile::IsAbandoned when_saved_again(const compile::Sources& sources);

    static Stamp stamp_of(const std::filesystem::path& file);
    /// A file keeps its first stamp of a load, as a later one would hide a save made since it was first read.
    Stamp watch(const std::filesystem::path& file);
    /// The same for every file that an input of this name is read from.
    std::vector<Stamp> watch_data(const std::filesystem::path& name);
    compile::Sources watch_sources(const plugin::Code& code);
    /// For a data file: reads it into its input, and says in `guesses` how it is shown.
    plugin::Settings load_settings(std::vector<std::string>& guesses);
    /// Reads the file if it has changed.
    const InputContents& input_for(const plugin::ResourceSettings& resource);
    /// After that, reads it again if the plan wants it in another format.
    const InputContents& input_for(const plugin::Resource& resource);

    Request request_;
    const compile::Compiler& compiler_;
    mutable std::mutex watched_mutex_;
    std::map<std::filesystem::path, Stamp> watched_;
    std::map<std::string, Input> inputs_;
    std::optional<plugin::Exports> last_exports_;
    std::vector<std::string> last_names_;
    std::vector<std::string> last_calls_;
    std::string guessed_call_;
    bool last_had_variables_ = false;
    std::optional<compile::Sources> editable_sources_;  ///< The last ones, if they are.
    /// How long the last final build took that was not in the cache. It starts as a middling plugin's.
    std::atomic<double> final_ms_ = 500;
    std::atomic<double> frame_ms_ = 0;
};

}  // namespace easel::engine
