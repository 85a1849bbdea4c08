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
/// How much of a picture makes "most".
constexpr double most = 0.75;

/// Of up to 65,536 evenly spread elements, without their alpha.
struct Survey {
    // Shares of them all.
    double nan = 0;
    double zero = 0;
    // Shares of those that are not zero, as a background often is.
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
        bool is_zero = true;
        for (int channel = 0; channel < channels; ++channel) {
            const double value =
                load_scalar(&picture.bytes()[at + channel * size_bytes(format.scalar)], format.scalar) / unit;
            has_nan = has_nan || std::isnan(value);
            has_outside = has_outside || value < low || value > high;
            has_inside = has_inside || (value > low && value < high);
            is_zero = is_zero && value == 0;
            found.least = std::fmin(found.least, value);
            found.greatest = std::fmax(found.greatest, value);
        }
        found.nan += has_nan ? 1 : 0;
        found.zero += is_zero ? 1 : 0;
        found.outside += has_outside && !has_inside && !is_zero ? 1 : 0;
        found.at_ends += has_inside || is_zero ? 0 : 1;
    }
    for (double* share : {&found.outside, &found.at_ends}) *share /= std::max(1.0, count - found.zero);
    for (double* share : {&found.nan, &found.zero}) *share /= count;
    return found;
}

bool is_one_colour(const HostArray& picture) {
    const std::span<const std::byte> bytes = picture.bytes();
    const std::span<const std::byte> rest = bytes.subspan(picture.format().element_bytes());
    return !rest.empty() && std::equal(rest.begin(), rest.end(), bytes.begin());
}

bool is_written_whole(const plugin::ResourceSettings& settings) {
    return !settings.clear && !settings.partial && settings.role != plugin::Role::input && settings.file.empty();
}

class FrameCheck {
public:
    FrameCheck(Engine& engine, const CheckedFrame& frame)
        : engine_(engine),
          frame_(frame),
          plan_(engine.plugin()->plan),
          may_try_(frame.elapsed_ms < most_trial_ms && !prints(plan_)) {}

    std::vector<std::string> check_values() {
        const plugin::ResourceSettings& settings = plan_.resources[frame_.resource].settings;
        if (writers_of(frame_.resource).empty() || engine_.layout(frame_.resource).size_bytes() > most_bytes) return {};
        // A trial starts afresh, so it can only repeat a frame that takes nothing from those before.
        may_try_ = may_try_ && engine_.schedule().state().why_carried.empty();
        const std::string finding = value_finding(engine_.read_back(frame_.resource), is_written_whole(settings));
        if (finding.empty()) return {};
        return {fmt::format("{}: in the last frame, {}", settings.where.text(), finding)};
    }

    std::vector<std::string> check_all() {
        std::vector<std::string> warnings;
        for (int resource = 0; resource < std::ssize(plan_.resources); ++resource) {
            const plugin::ResourceSettings& settings = plan_.resources[resource].settings;
            const std::vector<std::string> writers = writers_of(resource);
            if (writers.empty() || engine_.layout(resource).size_bytes() > most_bytes) continue;
            const bool is_whole = is_written_whole(settings);
            const bool is_picture = resource == frame_.resource;
            const bool checks_coverage = is_whole && is_covered_by_kernels(resource);
            const bool may_be_unfilled = is_whole && resource != 0 && !is_a_target(resource);
            if (!is_picture && !checks_coverage && !may_be_unfilled) continue;

            const HostArray contents = engine_.read_back(resource);
            if (may_be_unfilled && is_blank(contents) && is_read_by_the_screen(resource)) {
                warnings.push_back(plugin::unfilled_text(settings));
                continue;
            }
            std::string finding = checks_coverage ? coverage_finding(resource, contents) : "";
            if (!finding.empty()) finding = join(writers, " and ") + " " + finding;
            if (finding.empty() && is_picture) finding = value_finding(contents, is_whole);
            if (!finding.empty())
                warnings.push_back(fmt::format("{}: in the first frame, {}", settings.where.text(), finding));
        }
        return warnings;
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
        const auto rules_it_out = [&](const plugin::Pass& pass, const plugin::Step& step) {
            return (pass.target == resource && step.function.is_pixel()) ||
                   std::ranges::count(step.swaps, resource) > 0;
        };
        return (resource == 0 || is_a_target(resource)) && !plan_.any_step(rules_it_out);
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
        return resource == 0 ? row_finding(contents) : "";
    }

    [[nodiscard]] std::string row_finding(const HostArray& screen) const {
        // An input of another size scrambles the picture too, and has its own warning.
        if (!plugin::doubt_extents(plan_, engine_.storage().slots()).empty()) return "";
        const Extent extent = screen.extent();
        const int row = smoother_row_length(screen);
        if (row == 0) return "";
        const std::string cure = option_text(Option::size, fmt::format("{0}x{0}", row));
        if (row != extent.height)
            return fmt::format(
                "wrote a picture that seems to have rows of {}, and not {}; use {}, or its own height. If that is "
                "meant, set partial = true",
                row, extent.width, cure);
        return fmt::format(
            "seems to have stored the screen column by column, with x as the row, which scrambles it; index it as "
            "y * width + x, or see it transposed with {}",
            cure);
    }

    std::string value_finding(const HostArray& contents, bool is_whole) {
        const Display& display = plan_.settings.display;
        const Format format = contents.format();
        Survey found = survey(contents, display);
        // Bytes that are stored for display no longer tell NaN or 255 from black or white.
        const bool is_clamped = frame_.resource == 0 && plan_.stores_display;
        if (is_clamped && (found.at_ends >= most || found.zero >= most)) {
            const auto start = [&] {
                return std::make_unique<Trial>(engine_, engine_.plugin()->compile_exact(), frame_.input);
            };
            if (const std::optional<HostArray> exact = after_trial(0, start)) found = survey(*exact, display);
        }
        if (found.nan >= most) {
            return fmt::format(
                "{} of the picture is NaN; look for 0 / 0, the root or logarithm of a negative number, or an overflow",
                found.nan == 1 ? "all" : "most");
        }
        const bool has_fixed_range = frame_.is_shown && !plan_.auto_range;
        if (has_fixed_range && found.outside >= most) {
            return fmt::format(
                "{} of the picture is outside the shown range of {} to {}, as its values run from {:.6g} to {:.6g}; "
                "use {}",
                found.outside == 1 && found.zero == 0 ? "all" : "most", display.range.low, display.range.high,
                found.least, found.greatest, option_text(Option::range));
        }
        if (has_fixed_range && !is_clamped && !plan_.settings.range_given && format.encoding != Encoding::plain &&
            found.greatest > 0 && found.greatest < 1.5 / 255) {
            return fmt::format("the picture looks black, as white is {} and no value is above {:.0f}; use {}",
                               range_of(format.scalar).highest, found.greatest * range_of(format.scalar).highest,
                               option_text(Option::range));
        }
        if (is_one_colour(contents)) {
            // Geometry is often drawn over a plain background.
            if (!is_whole || !frame_.is_last || (frame_.resource == 0 && !plan_.draws.empty())) return "";
            return "the picture is all one colour; `easel info` shows what each argument gets. If that is meant, set "
                   "partial = true";
        }
        if (frame_.is_shown && !is_float(format.scalar) && found.least == found.greatest &&
            std::abs(found.least) > 0x1p53)
            return "the picture is all one colour, as its values differ only in digits beyond a double's 53 bits; "
                   "subtract the least of them";
        return "";
    }

    Engine& engine_;
    const CheckedFrame& frame_;
    const plugin::Plan& plan_;
    bool may_try_;
};

}  // namespace

std::vector<std::string> check_first_frame(Engine& engine, const CheckedFrame& frame) {
    return FrameCheck(engine, frame).check_all();
}

std::vector<std::string> check_last_frame(Engine& engine, const CheckedFrame& frame) {
    return FrameCheck(engine, frame).check_values();
}

}  // namespace easel::engine
