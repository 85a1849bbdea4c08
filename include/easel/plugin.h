#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "easel/backend.h"
#include "easel/view.h"

namespace easel {

namespace source {
class PluginSource;
}

struct PluginOptions {
    Backend backend = Backend::automatic;
    std::optional<int> device{};  ///< Without it, this thread's CUDA device, or the first of another kind.
    /// Of the screen. Without it, the plugin's own; if it has none, a viewer's while it plays there, or else 1280x720.
    std::optional<Extent> size{};
    std::optional<Format> format{};  ///< Of the screen.
    std::string kernel{};            ///< The kernel or pixel function to run, if there are several.
    /// By name: the program's arrays, as Plugin::bind takes them; and files.
    std::map<std::string, View> inputs{};
    std::map<std::string, std::filesystem::path> input_files{};
    std::vector<std::filesystem::path> include_folders{};
    std::vector<std::string> defines{};  ///< NAME or NAME=VALUE.
    double time = 0;                     ///< Of the first frame.
    double fps = 60;                     ///< Frame k has the time `time + k / fps`.
    bool debug = false;
    /// Otherwise what was guessed, and any warning, is printed on standard error after a version's first frame.
    bool quiet = false;
    /// Compiles extents and whole-number parameters in as constants, so `step` compiles again when one has changed.
    bool specialize = false;
    /// Host functions to call: once to set up, and for each frame in place of a kernel.
    std::vector<std::string> init{};
    std::vector<std::string> call{};
    std::vector<std::string> link{};  ///< More files, and libraries, as the setting has them.
};

/// What kind of values a parameter takes.
struct ParamInfo {
    Scalar scalar = Scalar::f32;
    bool is_bool = false;
    std::vector<std::string> choices{};  ///< If there are any, its value is the index of one.
};

/// A plugin in this process: what `easel` runs. Use it from one thread at a time. It leaves the thread's CUDA device as
/// it was, and every member throws Error for bad input, or with the file and line of a plugin's mistake.
///
/// Its code runs in this process, with no time limit. As with the program's own kernels, a bad address ends CUDA for
/// the process, or on the CPU ends the process.
class Plugin {
public:
    /// Compiles a .cu, .cl or .toml file, or a gallery plugin by its name. Blocks.
    explicit Plugin(const std::filesystem::path& file_or_name, const PluginOptions& options = {});
    /// The same for a file's text: CUDA C++, or with Backend::opencl OpenCL C. Headers are found from the working
    /// folder.
    [[nodiscard]] static Plugin from_source(std::string_view code, const PluginOptions& options = {});
    Plugin(Plugin&& other) noexcept;
    Plugin& operator=(Plugin&& other) noexcept;
    /// A viewer that has it keeps its last picture, and runs it no more.
    ~Plugin();

    /// Sets a parameter for the next frames; one number fills a vector. `view` and `camera` take the numbers that they
    /// take on the command line.
    void set(std::string_view name, double value) { set(name, std::span(&value, 1)); }
    void set(std::string_view name, std::initializer_list<double> value) {
        set(name, std::span(value.begin(), value.size()));
    }
    void set(std::string_view name, std::span<const double> value);
    /// By the name of a choice.
    void set(std::string_view name, std::string_view choice);
    [[nodiscard]] std::vector<double> get(std::string_view name) const;
    [[nodiscard]] ParamInfo param_info(std::string_view name) const;
    /// A preset file, or a picture that `easel render` saved. Returns warnings.
    std::vector<std::string> load_preset(const std::filesystem::path& file);

    /// Makes an input the program's array: every frame sees what the array holds then, so it must live until it is
    /// replaced or the plugin is destroyed. Kernels read it in place if it is packed, in the input's format and on
    /// their own device; otherwise each frame copies it. It is never written. Binding it again reruns the passes that
    /// run `once` and read it. A new extent or format compiles again, and blocks.
    void bind(std::string_view input, const View& array);
    /// Copies an array of the same extent into a buffer, in the buffer's format, after what is queued on `stream`.
    /// Blocks.
    void write(std::string_view buffer, const View& array, CUstream_st* stream = nullptr);

    /// Waits for `stream`, on which the program writes bound arrays or uses borrowed buffers. Then runs the frames, and
    /// blocks until they are done. From then on it does not play by itself in a viewer.
    void step(std::int64_t frames = 1, CUstream_st* stream = nullptr);
    /// Has it play by itself again whenever it is in a viewer.
    void play();
    /// Back to the first frame, with the buffers as they began. The parameters stay.
    void reset();
    /// How many frames have run since the start or the last reset.
    [[nodiscard]] std::int64_t frames() const;
    /// The settings' measures as of the last frame, by name. Each is NaN until a frame has run.
    [[nodiscard]] std::map<std::string, double> measures() const;

    /// Saves every buffer, variable and parameter as an `.npz` file, which appears whole or not at all. Blocks.
    void save_state(const std::filesystem::path& file);
    /// Goes on from such a file, with the same bits as a run that never stopped. If the state does not fit, it throws,
    /// and nothing changes. Returns warnings. Blocks.
    std::vector<std::string> load_state(const std::filesystem::path& file);

    /// Borrows the screen, a buffer or an input, in the memory that kernels use; under OpenCL it is a copy. The memory
    /// lasts as long as the view's `owner`, but holds the buffer only until the next frame, which may swap or resize
    /// it.
    [[nodiscard]] View view(std::string_view buffer = "screen");
    /// The same, to read or write until the next frame. Not under OpenCL, nor for a bound input.
    [[nodiscard]] View writable_view(std::string_view buffer);
    /// The same as a pointer. T must have the buffer's format.
    template <detail::Viewable T>
    [[nodiscard]] T* data(std::string_view buffer) {
        return static_cast<T*>(writable(buffer, detail::element_format<T>()));
    }
    /// A copy of its stored values. Blocks.
    [[nodiscard]] HostArray read(std::string_view buffer = "screen");
    /// The screen as it is shown, with any geometry: RGBA8 with the top row first. Blocks.
    [[nodiscard]] HostArray picture();

    /// Compiles its files again; buffers that keep their name and layout keep their contents. If that fails it throws,
    /// and the last version goes on. Blocks.
    void reload();
    /// The same with new text, for a plugin that `from_source` made.
    void reload(std::string_view code);

    [[nodiscard]] std::vector<std::string> params() const;
    /// The screen first, then its buffers and inputs.
    [[nodiscard]] std::vector<std::string> buffers() const;
    /// What was guessed, and any warning, a line each.
    [[nodiscard]] std::vector<std::string> notes() const;
    [[nodiscard]] Backend backend() const;
    [[nodiscard]] std::string device_name() const;
    /// The number of its device, if it runs on CUDA.
    [[nodiscard]] std::optional<int> cuda_device() const;
    /// What a Viewer calls it: its file's name, without the extension.
    [[nodiscard]] std::string name() const;

private:
    friend class Viewer;
    class Parts;
    explicit Plugin(std::unique_ptr<Parts> parts);
    [[nodiscard]] Parts& parts() const;
    [[nodiscard]] const std::shared_ptr<source::PluginSource>& shared_source() const;
    [[nodiscard]] void* writable(std::string_view buffer, Format format);

    std::unique_ptr<Parts> parts_;
};

}  // namespace easel
