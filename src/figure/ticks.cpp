#include "figure/ticks.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.h"

namespace easel::figure {
namespace {

std::string with_minus(const std::string& number) { return replace_all(number, "-", "−"); }

std::string power_of_ten(int exponent) {
    constexpr std::array raised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    std::string text = exponent < 0 ? "10⁻" : "10";
    for (const char digit : std::to_string(std::abs(exponent))) text += raised[digit - '0'];
    return text;
}

int exponent_of(double value) { return static_cast<int>(std::floor(std::log10(value) + 1e-9)); }

Ticks linear_ticks(double least, double greatest, int wanted) {
    // Halved, so that the span of any two doubles is finite.
    const double rough = (greatest / 2 - least / 2) / wanted * 2;
    const double largest = std::max(-least, greatest);
    if (!(rough > 1e-300) || rough < largest * 1e-15) return {{{least, 0, short_number(least, 4)}}};
    int exponent = exponent_of(rough);
    const double lead = rough / std::pow(10, exponent);
    if (lead > 5.001) ++exponent;
    const double step = std::pow(10, exponent) * (lead > 5.001 || lead < 1.001 ? 1 : (lead < 2.001 ? 2 : 5));

    const double first = std::ceil(least / step - 1e-6);
    const double last = std::floor(greatest / step + 1e-6);
    // A small change in a large number is shown as its distance from a round one.
    const bool has_offset = exponent_of(largest) - exponent >= 5;
    const double coarse = std::pow(10, exponent + 2);
    const double offset_steps = has_offset ? std::round(std::round(least / coarse) * coarse / step) : 0;
    const double reach = std::max({offset_steps - first, last - offset_steps, 1.0}) * step;
    const int power = exponent_of(reach) >= 5 || exponent < -4 ? exponent_of(reach) : 0;

    Ticks ticks;
    if (power != 0) ticks.factor = "×" + power_of_ten(power);
    if (has_offset) {
        ticks.factor += fmt::format("{}{} {}", power != 0 ? " " : "", offset_steps < 0 ? "−" : "+",
                                    short_number(std::abs(offset_steps * step), 15));
    }
    for (int index = 0; index <= static_cast<int>(last - first); ++index) {
        const double shown = (first + index - offset_steps) * (step / std::pow(10, power));
        ticks.all.push_back({(first + index) * step, 0,
                             with_minus(fmt::format("{:.{}f}", shown + 0.0, std::max(0, power - exponent)))});
    }
    return ticks;
}

Ticks log_ticks(double least, double greatest, int wanted) {
    const int first = exponent_of(least);
    const int last = exponent_of(greatest);
    const double decades = std::log10(greatest) - std::log10(least);
    const int every = std::max(1, static_cast<int>(std::ceil(decades / wanted)));
    const bool has_between = 3 * decades <= wanted || decades < 2;
    const bool is_plain = first >= -3 && last <= 4;
    Ticks ticks;
    for (int exponent = first; exponent <= last; ++exponent) {
        for (const int lead : {1, 2, 5}) {
            const double value = lead * std::pow(10, exponent);
            if (exponent % every != 0 || (lead > 1 && !has_between) || value < least * (1 - 1e-6) ||
                value / (1 + 1e-6) > greatest)
                continue;
            const std::string power = (lead > 1 ? fmt::format("{}×", lead) : "") + power_of_ten(exponent);
            ticks.all.push_back({value, 0, is_plain ? fmt::format("{:g}", value) : power});
        }
    }
    return ticks.all.size() >= 3 || decades >= 1 ? ticks : linear_ticks(least, greatest, wanted);
}

}  // namespace

std::string Ticks::labelled(const std::string& label) const {
    if (factor.empty() || label.empty()) return label + factor;
    return fmt::format("{}  [{}]", label, factor);
}

double Ticks::width() const {
    std::ptrdiff_t longest = 0;
    // A character has one byte that does not continue another.
    const auto starts_character = [](unsigned char byte) { return (byte & 0xC0U) != 0x80; };
    for (const Tick& tick : all) longest = std::max(longest, std::ranges::count_if(tick.text, starts_character));
    return 0.5 * static_cast<double>(longest);
}

double fraction_of(double value, ValueRange range, bool log) {
    const auto scaled = [&](double number) { return log ? std::log(number) : number / 2; };
    const double span = scaled(range.high) - scaled(range.low);
    return span != 0 ? (scaled(value) - scaled(range.low)) / span : 0.5;
}

Ticks ticks_of(ValueRange range, int wanted, bool log) {
    const auto [least, greatest] = std::minmax(range.low, range.high);
    if (!std::isfinite(least) || !std::isfinite(greatest) || (log && least <= 0)) return {};
    Ticks ticks = (log ? log_ticks : linear_ticks)(least, greatest, std::max(wanted, 2));
    // One tick gives no scale.
    for (int more = wanted + 1; ticks.all.size() < 2 && more <= 6; ++more)
        ticks = (log ? log_ticks : linear_ticks)(least, greatest, more);
    for (Tick& tick : ticks.all) tick.fraction = std::clamp(fraction_of(tick.value, range, log), 0.0, 1.0);
    return ticks;
}

std::string short_number(double value, int digits) {
    const std::string text = fmt::format("{:.{}g}", value + 0.0, digits);
    const std::size_t mark = text.find('e');
    if (mark == std::string::npos) return with_minus(text);
    return with_minus(text.substr(0, mark)) + "×" + power_of_ten(std::stoi(text.substr(mark + 1)));
}

}  // namespace easel::figure
