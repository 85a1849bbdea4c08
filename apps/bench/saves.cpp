// How long an edit to each plugin takes to show.

#include "saves.h"

#include <algorithm>
#include <future>
#include <random>
#include <thread>

#include "control/session.h"
#include "core/files.h"
#include "core/text.h"
#include "engine/gallery.h"
#include "gl/framebuffer.h"
#include "gl/headless.h"
#include "subject.h"

namespace easel::bench {
namespace {

constexpr std::string_view paint_by_at = "if (at.x < 8) return {LEVEL, LEVEL, LEVEL};";
constexpr std::string_view paint_by_uv = "if (uv.x < 0.01f) return {LEVEL, LEVEL, LEVEL};";
constexpr Edit fluid_edit{"fluid", "float3 show(", "if (at % 1280 < 8) return {LEVEL, LEVEL, LEVEL};"};
constexpr Edit curand_edit{"curand", "float3 pixel(", paint_by_at};
constexpr std::array<Edit, 19> gallery_edits{{
    {"bloom", "float3 combine(", paint_by_at},
    {"convolve", "float3 convolve(", paint_by_at},
    fluid_edit,
    {"gradient", "rgba[3] =", "if (x < 8) rgba[1] = 255 * fminf(LEVEL, 1);"},
    {"heat", "float show(", "if (uv.x < 0.01f) return LEVEL;"},
    {"heat_fused", "float show(", "if (at % 1280 < 8) return LEVEL;"},
    {"heatmap", "float3 show(", paint_by_uv},
    {"life", "float3 show(", paint_by_uv},
    {"mandelbrot", "float3 pixel(", paint_by_at},
    {"nbody", "float3 sky(", paint_by_uv},
    {"newton", "float3 pixel(", paint_by_uv},
    {"ocean", "float3 sky(", paint_by_uv},
    {"pathtracer", "float3 expose(", paint_by_at},
    {"plasma", "screen[y * width + x] =", "if (x < 8) screen[y * width + x] = (float4)(LEVEL, LEVEL, LEVEL, 1);"},
    {"raymarch", "vec3 pixel(", paint_by_uv},
    {"reaction_diffusion", "float3 show(", paint_by_uv},
    {"ripple", "float3 pixel(", paint_by_uv},
    {"volume", "float3 march(", paint_by_at},
    {"wave", "float4 pixel(", "if (at.x < 8) return {LEVEL, LEVEL, LEVEL, 1};"},
}};

enum class Edge : std::uint8_t { dark, bright };

Edge edge_of_save(int save) { return save % 2 == 0 ? Edge::dark : Edge::bright; }

/// A copy of a plugin, beside its data.
class EditedCopy {
public:
    EditedCopy(const fs::path& original, const Edit& edit)
        : text_(read_file(original)), statement_(edit.statement), file_(folder_.path() / original.filename()) {
        position_ = text_.find_first_of("{;", text_.find(edit.place));
        if (position_ == std::string::npos) fail("{} has no \"{}\" to edit", edit.plugin, edit.place);
        fs::create_directory_symlink(original.parent_path() / "data", folder_ / "data");
        save(Edge::dark);
    }

    /// The last digits change no pixel, but no cache has seen them.
    void save(Edge edge) const {
        const unsigned digits = 100'000 + std::random_device()() % 900'000;
        const std::string level = fmt::format("{}{}f", edge == Edge::dark ? "0.000000" : "16.", digits);
        write_file(file_, std::string(text_).insert(position_ + 1, replace_all(statement_, "LEVEL", level)));
    }

    [[nodiscard]] const fs::path& file() const { return file_; }

private:
    TemporaryFolder folder_;
    std::string text_;
    std::string statement_;
    fs::path file_;
    std::size_t position_ = 0;
};

/// A plugin that plays, and whose pictures are drawn into the bound framebuffer.
class Shown {
public:
    explicit Shown(const SharedPlugin& plugin)
        : plugin_(plugin), presenter_(present::Path::automatic, plugin->device().cuda_ordinal()) {
        session_.add(plugin);
        session_.refresh();
        session_.set_window(saves_window);
    }

    /// Draws the next picture, if one comes soon.
    bool show() {
        // Faster than a screen, a plugin on the CPU would take more from the compiler than it does in a window.
        if (!plugin_->device().cuda_ordinal())
            std::this_thread::sleep_until(last_shown_ + std::chrono::milliseconds(16));
        last_shown_ = std::chrono::steady_clock::now();
        session_.refresh();
        const source::Status& status = session_.status();
        if (!status.load_error.empty() || !status.frame_error.empty())
            fail("{}{}", status.load_error, status.frame_error);
        if (!session_.take_picture({[&](const Picture& picture) { presenter_.accept(picture); }}, 20)) return false;
        while (!presenter_.has_arrived()) std::this_thread::yield();
        draw_and_flush(presenter_);
        return true;
    }

    /// Tone maps and colour maps all take green to the ends of its range. Geometry may cover most of the edge.
    [[nodiscard]] Check check(Edge edge) const {
        const int rows = std::min(session_.status().size.height, saves_window.height);
        const HostArray column = gl::read_framebuffer({1, std::max(rows, 1)});
        Tally tally(4, 0.875);
        for (int y = 0; y < rows; ++y) tally.add(column.at(0, y, 0, 1), edge == Edge::dark ? 0 : 255, 0, y);
        return tally.verdict();
    }

    /// Gives up after a while, with a check that has failed.
    Check wait_for(Edge edge) {
        Check found{.detail = "no picture came"};
        for (const Stopwatch clock; !found.passed && clock.elapsed_ms() < 20'000;) {
            if (show()) found = check(edge);
        }
        return found;
    }

    void play_for(double duration_ms) {
        for (const Stopwatch clock; clock.elapsed_ms() < duration_ms;) show();
    }

    /// Returns whether the plugin was on a quick build.
    bool wait_for_final_build() {
        const bool was_quick = plugin_->plugin()->is_quick;
        while (plugin_->plugin()->is_quick) show();
        // One picture may be waiting, and another under way.
        for (int pictures = 0, turn = 0; pictures < 3 && turn < 50; ++turn) pictures += show() ? 1 : 0;
        return was_quick;
    }

private:
    SharedPlugin plugin_;
    std::chrono::steady_clock::time_point last_shown_;
    present::Presenter presenter_;
    control::Session session_{"", std::make_shared<control::Log>(), 60};
};

/// The load alone, by a plugin that no viewer watches: it has no quick build, and nothing precompiled.
Measured time_plain_loads(Flags options, const fs::path& original, const Edit& edit, int saves) {
    const EditedCopy copy(original, edit);
    // GCC's precompiled prelude is passed over if an include folder has a namesake of one of its headers.
    const TemporaryFolder includes;
    write_file(includes / "time.h", "#include_next <time.h>\n");
    options.plugin = copy.file();
    options.overrides.include_folders.emplace_back(includes.path());
    const SharedPlugin opened = prepare(options, plugin::ScreenStorage::display);
    std::vector<double> times_ms;
    for (int save = 1; save <= saves; ++save) {
        copy.save(edge_of_save(save));
        const Stopwatch clock;
        opened->load();
        times_ms.push_back(clock.elapsed_ms());
    }
    return {summarize(times_ms)};
}

Flags options_for_item(const Group& group, const engine::GalleryItem& item) {
    Flags options = group.options_for(item.file);
    if (item.file.extension() != ".cl") return options;
    options.backend = backend::Kind::opencl;
    try {
        std::ignore = backend::open_device(options.backend, plugin::Language::opencl, options.device);
    } catch (const Error& error) {
        fail<Unavailable>("{}", error.what());
    }
    return options;
}

}  // namespace

Result time_saves(Group& group, Flags options, const Edit& edit, int saves, Measured (*own_baseline)()) {
    const fs::path original = options.plugin;
    const EditedCopy copy(original, edit);
    options.plugin = copy.file();
    const Stopwatch loading;
    const SharedPlugin opened = prepare(options, plugin::ScreenStorage::display);
    const double first_load_ms = loading.elapsed_ms();
    group.runs_on(opened->device().name());
    Shown shown(opened);
    Check check = shown.wait_for(Edge::dark);
    // Nobody saves this soon. The compiler warms up meanwhile.
    shown.play_for(700 + 2 * first_load_ms);

    std::vector<double> times_ms;
    int quick_builds = 0;
    for (int save = 1; save <= saves && check.passed; ++save) {
        copy.save(edge_of_save(save));
        const Stopwatch clock;
        check = shown.wait_for(edge_of_save(save));
        times_ms.push_back(clock.elapsed_ms());
        quick_builds += shown.wait_for_final_build() ? 1 : 0;
        if (check.passed) check = shown.check(edge_of_save(save));
    }
    if (times_ms.empty()) fail("its first picture lacks the edit: {}", check.detail);

    // The plugin goes on playing, as on the CPU it takes cores from the compiler.
    auto baseline = std::async(std::launch::async, [&] {
        return own_baseline != nullptr ? own_baseline() : time_plain_loads(options, original, edit, saves);
    });
    while (baseline.wait_for(std::chrono::seconds(0)) != std::future_status::ready) shown.show();
    return {{summarize(times_ms), check},
            baseline.get(),
            fmt::format("{} of {} saves were shown in a quick build", quick_builds, times_ms.size())};
}

std::vector<Row> save_rows() {
    using enum Target::Rule;
    const std::string baseline = "an optimized build alone, with nothing precompiled";
    std::vector<Row> rows;
    const auto add = [&](std::string_view name, std::string_view what, Target target) {
        rows.push_back({fmt::format("saves.{}", name), fmt::format("a fresh edit of {}, save to new pixels", what),
                        baseline, "ms", target});
    };
    for (const Edit& edit : gallery_edits) add(edit.plugin, edit.plugin, {limit, 300});
    add("slowest", "the slowest of those", {limit, 300});
    add("curand", "a kernel with cuRAND", {limit, 500});
    add("cpu", "fluid on the CPU back end", {speedup, 2});
    return rows;
}

void measure_saves(Group& group) {
    const Flags wave = group.options_for("wave");
    const backend::Opened opened = backend::open_device(wave.backend, plugin::Language::cuda, wave.device);
    const std::optional<int> gpu = opened.device->cuda_ordinal();
    const gl::HeadlessContext context(gpu);
    const gl::Framebuffer target(saves_window);
    if (!gpu) group.waive_targets("the target is for CUDA");

    std::vector<engine::GalleryItem> gallery = engine::gallery();
    // nvcc builds those, and the group `calls` times that.
    std::erase_if(gallery,
                  [](const engine::GalleryItem& item) { return plugin::read_settings(item.file).code.is_linked(); });
    std::vector<Result> results;
    std::size_t skipped = 0;
    for (const Edit& edit : gallery_edits) {
        group.row(edit.plugin, [&] {
            const auto item = std::ranges::find(gallery, edit.plugin, &engine::GalleryItem::name);
            if (item == gallery.end()) fail("the gallery has no {}", edit.plugin);
            ++skipped;
            const Flags options = options_for_item(group, *item);
            --skipped;
            // On two cores, more would not fit in the time that a group has.
            Result result = time_saves(group, options, edit, gpu ? 3 : 1);
            results.emplace_back(result).note = fmt::format("it is {}", edit.plugin);
            return result;
        });
    }
    group.row("slowest", [&] {
        if (results.empty() || results.size() + skipped != gallery.size())
            fail("only {} of the gallery's {} plugins were measured", results.size(), gallery.size());
        return std::ranges::max(results, {}, [](const Result& result) { return result.ours.figure.median; });
    });
    group.row("curand", [&] {
        group.require_gpu();
        return time_saves(group, group.options_for(suite_file("curand.cu")), curand_edit);
    });
    group.waive_targets("");
    group.row("cpu", [&] {
        Flags options = group.options_for("fluid");
        options.backend = backend::Kind::cpu;
        options.device = 0;
        return time_saves(group, options, fluid_edit);
    });
}

}  // namespace easel::bench
