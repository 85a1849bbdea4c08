#include "engine/first_frame.h"

#include <algorithm>
#include <cmath>

#include "core/numbers.h"
#include "core/option_names.h"
#include "core/text.h"
#include "engine/coverage.h"
#include "engine/trial.h"
#include "plugin/doubts.h"

namespace easel::engine {
namespace {

/// Larger arrays are not looked at, and slower frames are not run again.
constexpr std::size_t most_bytes = std::size_t{512} << 20U;
constexpr double most_trial_ms = 5000;
/// How much of a picture makes "nearly all".
constexpr double nearly_all = 0.95;

/// Of up to 65,536 evenly spread elements, without their alpha, as shares of those.
struct Survey {
    double nan = 0;
    double outside = 0;
    double at_ends = 0;
    double least = INFINITY;
    double greatest = -INFINITY;
};

Survey survey(const HostArray& picture, const Display& display) {
    const Format format = picture.format();
    const double unit = format.encoding == Encoding::plain ? 1 : range_of(format.scalar).highest;
    const int channels = display.colormap == Colormap::grey ? std::min(format.channels, 3) : 1;
    const double low = std::min(display.range.low, display.range.high);
    // A tone curve makes room for highlights.
    const bool has_ceiling = display.tonemap == Tonemap::none || display.tonemap == Tonemap::srgb;
    const double high = has_ceiling ? std::max(display.range.low, display.range.high) : INFINITY;

    Survey found;
    double count = 0;
    const std::size_t step = (picture.extent().count() / 65536 | 1U) * format.element_bytes();
    for (std::size_t at = 0; at < picture.bytes().size(); at += step, ++count) {
        bool has_nan = false;
        bool has_outside = false;
        bool has_inside = false;
        for (int channel = 0; channel < channels; ++channel) {
            const double value =
                load_scalar(&picture.bytes()[at + channel * size_bytes(format.scalar)], format.scalar) / unit;
            has_nan = has_nan || std::isnan(value);
            has_outside = has_outside || value < low || value > high;
            has_inside = has_inside || (value > low && value < high);
            found.least = std::fmin(found.least, value);
            found.greatest = std::fmax(found.greatest, value);
        }
        found.nan += has_nan ? 1 : 0;
        found.outside += has_outside && !has_inside ? 1 : 0;
        found.at_ends += has_inside ? 0 : 1;
    }
    for (double* share : {&found.nan, &found.outside, &found.at_ends}) *share /= count;
    return found;
}

bool is_one_colour(const HostArray& picture) {
    const std::span<const std::byte> bytes = picture.bytes();
    const std::span<const std::byte> rest = bytes.subspan(picture.format().element_bytes());
    return !rest.empty() && std::equal(rest.begin(), rest.end(), bytes.begin());
}

class FirstFrameCheck {
public:
    FirstFrameCheck(Engine& engine, const FirstFrame& frame)
        : engine_(engine),
          frame_(frame),
          plan_(engine.plugin()->plan),
          may_try_(frame.elapsed_ms < most_trial_ms && !prints(plan_)) {}

    std::vector<std::string> run() {
        for (int resource = 0; resource < std::ssize(plan_.resources); ++resource) {
            const plugin::ResourceSettings& settings = plan_.resources[resource].settings;
            const std::vector<std::string> writers = writers_of(resource);
            if (writers.empty() || engine_.layout(resource).size_bytes() > most_bytes) continue;
            const bool is_whole =
                !settings.clear && !settings.partial && settings.role != plugin::Role::input && settings.file.empty();
            const bool is_picture = resource == frame_.resource;
            const bool checks_coverage = is_whole && is_covered_by_kernels(resource);
            const bool may_be_unfilled = is_whole && resource != 0 && !is_a_target(resource);
            if (!is_picture && !checks_coverage && !may_be_unfilled) continue;

            const HostArray contents = engine_.read_back(resource);
            if (may_be_unfilled && is_blank(contents) && is_read_by_the_screen(resource)) {
                warnings_.push_back(plugin::unfilled_text(settings));
                continue;
            }
            std::string finding = checks_coverage ? coverage_finding(resource, contents) : "";
            if (!finding.empty()) finding = join(writers, " and ") + " " + finding;
            if (finding.empty() && is_picture) finding = value_finding(contents, is_whole);
            if (!finding.empty())
                warnings_.push_back(fmt::format("{}: in the first frame, {}", settings.where.text(), finding));
        }
        return warnings_;
    }

private:
    [[nodiscard]] const plugin::Effects& effects_of(const plugin::Pass& pass) const {
        return engine_.schedule().state().passes[&pass - plan_.passes.data()];
    }

    [[nodiscard]] std::vector<std::string> writers_of(int resource) const {
        std::vector<std::string> names;
        for (const plugin::Pass& pass : plan_.passes) {
            if (effects_of(pass).writes.contains(resource)) names.push_back('"' + pass.name + '"');
        }
        return names;
    }

    [[nodiscard]] bool is_a_target(int resource) const {
        return std::ranges::count(plan_.passes, resource, &plugin::Pass::target) > 0;
    }

    /// Whether the only passes that could write it paint the screen, and so more likely just left out a `const`.
    [[nodiscard]] bool is_read_by_the_screen(int resource) const {
        return std::ranges::all_of(plan_.passes, [&](const plugin::Pass& pass) {
            return !effects_of(pass).writes.contains(resource) || effects_of(pass).writes.contains(0);
        });
    }

    /// A pixel function writes all of its target, and a swapped buffer is not where a trial would mark it.
    [[nodiscard]] bool is_covered_by_kernels(int resource) const {
        bool by_kernels = resource == 0 || is_a_target(resource);
        plan_.for_each_step([&](const plugin::Pass& pass, const plugin::Step& step) {
            if ((pass.target == resource && !step.function.is_kernel) || std::ranges::count(step.swaps, resource) > 0)
                by_kernels = false;
        });
        return by_kernels;
    }

    /// The resource after a trial's frame; nothing if there can be no trial.
    template <class Start>
    std::optional<HostArray> after_trial(int resource, Start start) {
        if (!may_try_) return std::nullopt;
        try {
            const std::unique_ptr<Trial> trial = start();
            trial->run(Run::frame);
            return trial->engine().read_back(resource);
        } catch (const Fault&) {
            throw;
        } catch (const Error&) {
            return std::nullopt;
        }
    }

    std::string coverage_finding(int resource, const HostArray& contents) {
        const plugin::ResourceSettings& settings = plan_.resources[resource].settings;
        if (may_be_unwritten(contents) && (resource == 0 || !is_blank(contents))) {
            const std::optional<HostArray> marked = after_trial(resource, [&] {
                auto trial = std::make_unique<Trial>(engine_, engine_.plugin(), frame_.input);
                trial->engine().storage()[resource].write(marked_array(trial->engine().layout(resource)));
                return trial;
            });
            const bool is_sure = marked && marked->layout() == contents.layout();
            const Coverage coverage = judge_coverage(contents, is_sure ? &*marked : nullptr, settings);
            // Buffers are often sparse, and zeros may have been written.
            if (coverage.has_known_cause || (!coverage.finding.empty() && is_sure && resource == 0))
                return coverage.finding + ". If that is meant, set partial = true";
        }
        if (resource != 0 || !seems_stored_by_columns(contents)) return "";
        const Extent extent = contents.extent();
        return fmt::format(
            "seems to have stored the screen column by column, with x as the row, which scrambles it; index it as "
            "y * width + x, or see it transposed with {}",
            option_text(Option::size, fmt::format("{0}x{0}", std::min(extent.width, extent.height))));
    }

    std::string value_finding(const HostArray& contents, bool is_whole) {
        const Display& display = plan_.settings.display;
        Survey found = survey(contents, display);
        // Bytes that are stored for display no longer tell NaN or 255 from black or white.
        if (frame_.resource == 0 && plan_.stores_display && found.at_ends >= nearly_all) {
            const auto start = [&] {
                return std::make_unique<Trial>(engine_, engine_.plugin()->compile_exact(), frame_.input);
            };
            if (const std::optional<HostArray> exact = after_trial(0, start)) found = survey(*exact, display);
        }
        if (found.nan >= nearly_all)
            return fmt::format(
                "{} of the picture is NaN; look for 0 / 0, or the root or logarithm of a negative number",
                found.nan == 1 ? "all" : "nearly all");
        if (frame_.is_shown && !plan_.auto_range && found.outside >= nearly_all) {
            return fmt::format(
                "{} of the picture is outside the shown range of {} to {}, as its values run from {:.6g} to {:.6g}; "
                "use {}",
                found.outside == 1 ? "all" : "nearly all", display.range.low, display.range.high, found.least,
                found.greatest, option_text(Option::range));
        }
        // Geometry is often drawn over a plain background.
        if (!is_whole || !is_one_colour(contents) || (frame_.resource == 0 && !plan_.draws.empty())) return "";
        return "the picture is all one colour; `easel info` shows what each argument gets. If that is meant, set "
               "partial = true";
    }

    Engine& engine_;
    const FirstFrame& frame_;
    const plugin::Plan& plan_;
    bool may_try_;
    std::vector<std::string> warnings_;
};

}  // namespace

std::vector<std::string> check_first_frame(Engine& engine, const FirstFrame& frame) {
    return FirstFrameCheck(engine, frame).run();
}

}  // namespace easel::engine
