#include "commands.h"
#include "compile/assets.h"
#include "compile/nvrtc.h"
#include "core/process.h"
#include "core/text.h"
#include "easel/io.h"
#include "gl/context.h"
#include "gl/framebuffer.h"
#include "gl/headless.h"
#include "gl/window.h"
#include "present/presenter.h"
#include "record/pipeline.h"

namespace easel::app {
namespace {

constexpr Extent test_size{64, 48};

/// Prints what `check` returns, or why it failed.
bool examine(std::string_view subject, const std::function<std::string()>& check) {
    try {
        const std::string detail = check();
        fmt::print("ok   {:18} {}\n", subject, detail);
        return true;
    } catch (const std::exception& error) {
        fmt::print("no   {:18} {}\n", subject, error.what());
        return false;
    }
}

Flags trial_options(backend::Kind kind) {
    return {.plugin = compile::unpack_assets() / "assets/trial.cu", .backend = kind};
}

/// A small plugin, run once.
struct Trial {
    explicit Trial(backend::Kind kind) : plugin(prepare(trial_options(kind), easel::plugin::ScreenStorage::exact)) {
        plugin->run_frames(1);
        const HostArray pixels = plugin->lease()->read_back(0);
        if (pixels.at(20, 10, 0, 0) != 10 || pixels.at(20, 10, 0, 1) != 5)
            fail("a kernel ran, but its pixels are wrong");
    }

    SharedPlugin plugin;
};

/// Needs a current GL context.
void examine_paths(Trial& trial) {
    for (const present::Path path : {present::Path::surface, present::Path::pbo, present::Path::copy}) {
        examine(fmt::format("present {}", present::name_of(path)), [&] {
            const gl::Framebuffer target(test_size);
            present::Presenter presenter(path, trial.plugin->device().cuda_ordinal());
            presenter.accept(trial.plugin->lease()->picture());
            presenter.draw({0, 0, test_size.width, test_size.height});
            if (gl::read_framebuffer(test_size).at(20, 10, 0, 1) != 5) fail("the picture arrived with wrong pixels");
            return "a picture was drawn and read back";
        });
    }
}

std::string try_nvrtc() {
    const compile::Toolkit toolkit = compile::find_toolkit();
    const compile::Nvrtc nvrtc(toolkit);
    Flags options = trial_options(backend::Kind::cuda);
    options.architecture = 75;
    std::ignore = prepare(options, plugin::ScreenStorage::exact);
    return fmt::format("{}, {}", nvrtc.version().text(), toolkit.nvrtc.string());
}

std::string try_video() {
    const TemporaryFolder folder;
    const HostArray black({test_size, 2, rgba8});
    record::Pipeline pipeline(record::make_video_sink(folder / "test.mp4", {}), 1);
    pipeline.push({black.bytes().data(), black.layout()}, engine::Download::As::shown, {});
    pipeline.close(record::Ending::complete);
    if (const std::string error = pipeline.wait().error; !error.empty())
        throw Error(replace_all(error, shown_path(folder / "test.mp4"), "an MP4"));
    if (read_array(folder / "test.mp4").array.extent() != test_size) fail("a video came back with another size");
    return find_program("ffmpeg") + " wrote an MP4 and read it back";
}

}  // namespace

bool doctor() {
    std::unique_ptr<Trial> best;
    for (const backend::Kind kind : {backend::Kind::cuda, backend::Kind::cpu}) {
        examine(fmt::format("backend {}", backend::kind_names[static_cast<std::size_t>(kind)]), [&] {
            auto trial = std::make_unique<Trial>(kind);
            std::string name = trial->plugin->device().name();
            if (!best) best = std::move(trial);
            return name;
        });
    }
    examine("backend opencl", [] {
        const fs::path plugin = compile::unpack_assets() / "assets/templates/opencl.cl";
        return prepare({.plugin = plugin, .backend = backend::Kind::opencl}, plugin::ScreenStorage::exact)
            ->device()
            .name();
    });
    examine("NVRTC", try_nvrtc);
#if EASEL_HAS_CUDA
    examine("nvcc", [] {
        const fs::path nvcc = compile::find_toolkit().nvcc;
        if (nvcc.empty()) fail("not found, so files with host code cannot run on CUDA; set CUDA_HOME to the toolkit");
        return nvcc.string();
    });
#endif
    examine("ffmpeg", try_video);
    examine("cache", [] { return cache_folder().string(); });

    std::optional<gl::Window> window;
    std::optional<gl::HeadlessContext> headless;
    examine("window", [&] {
        if (!gl::has_display()) fail("there is no display; use `easel render`, or set DISPLAY");
        window.emplace("easel doctor", test_size);
        return gl::renderer_name();
    });
    if (!window) {
        examine("headless OpenGL", [&] {
            headless.emplace(best ? best->plugin->device().cuda_ordinal() : std::nullopt);
            return gl::renderer_name();
        });
    }
    if (best && (window || headless)) examine_paths(*best);
    return best != nullptr;
}

}  // namespace easel::app
