#include "plugin/builtins.h"

#include <algorithm>

#include "core/option_names.h"
#include "core/text.h"

namespace easel::plugin {
namespace {

enum class Fits : std::uint8_t { extent, integer, real, vector, camera };

struct Builtin {
    std::string_view name;
    Fits fits;
    int slot = -1;  ///< Those without one come from the target.
    int count = 1;
    std::array<std::string_view, 4> aliases{};
};

// Plugins rely on an argument that matches none of these becoming a control, so no name may ever be added.
constexpr std::array<Builtin, 17> builtins{{
    {"width", Fits::extent, -1, 1, {"w", "imagew", "imagewidth", "imgw"}},
    {"height", Fits::extent, -1, 1, {"h", "imageh", "imageheight", "imgh"}},
    {"depth", Fits::extent},
    {"size", Fits::vector, -1, 2, {"resolution"}},
    {"count", Fits::integer},
    {"pitch", Fits::integer},
    {"time", Fits::real, slot::time, 1, {"t", "itime"}},
    {"dt", Fits::real, slot::dt},
    {"frame", Fits::integer, slot::frame, 1, {"ticks"}},
    {"iteration", Fits::integer, slot::iteration},
    {"sample", Fits::integer, slot::sample},
    {"mouse", Fits::vector, slot::mouse, 2},
    {"mouse_delta", Fits::vector, slot::mouse_delta, 2, {"mousedelta"}},
    {"buttons", Fits::integer, slot::buttons},
    {"keys", Fits::integer, slot::keys},
    {"view", Fits::vector, slot::view, 4},
    {"camera", Fits::camera, slot::camera, 17},
}};

std::string folded(std::string_view name) { return replace_all(lowercase(name), "_", ""); }

const Builtin* find_builtin(std::string_view name) {
    const std::string key = folded(name);
    const auto* found = std::ranges::find_if(builtins, [&](const Builtin& builtin) {
        return builtin.name == key || std::ranges::count(builtin.aliases, key) > 0;
    });
    return key.empty() || found == builtins.end() ? nullptr : found;
}

Formulas slots_from(int first, std::size_t count) {
    Formulas formulas;
    for (std::size_t i = 0; i < count; ++i) formulas.push_back(Formula::slot(first + static_cast<int>(i)));
    return formulas;
}

bool fits(const Builtin& builtin, const Variable& argument, const Resource& target) {
    const Type& type = argument.type;
    if (builtin.fits == Fits::camera) return type.name.ends_with("Camera") && type.members.size() == 17;
    const std::optional<Format> format = type.vector_format();
    if (!format || type.members[0].kind != MemberKind::number) return false;
    const bool real = is_float(format->scalar);
    if (builtin.fits == Fits::vector) {
        return format->channels == builtin.count || (builtin.name == "size" && format->channels == 3);
    }
    if (format->channels != 1 || (builtin.name == "depth" && target.size.size() < 3)) return false;
    if (builtin.fits == Fits::extent) return !real || folded(argument.name).size() > 1;
    return real == (builtin.fits == Fits::real);
}

}  // namespace

std::string builtin_name(std::string_view name) {
    const Builtin* builtin = find_builtin(name);
    return std::string(builtin != nullptr ? builtin->name : "");
}

std::vector<std::string> builtin_names() {
    std::vector<std::string> names(builtins.size());
    std::ranges::transform(builtins, names.begin(), [](const Builtin& builtin) { return std::string(builtin.name); });
    return names;
}

Formulas builtin_value(const std::string& builtin, const Resource& target) {
    const Formulas extent = slots_from(target.slot, 4);
    const auto times = [](const Formula& a, const Formula& b) { return Formula::combine(a, '*', b); };
    if (builtin == "width") return {extent[0]};
    if (builtin == "height") return {extent[1]};
    if (builtin == "depth") return {extent[2]};
    if (builtin == "size") return slots_from(target.slot, std::max<std::size_t>(2, target.size.size()));
    if (builtin == "count") return {times(times(extent[0], extent[1]), extent[2])};
    if (builtin == "pitch") return {times(extent[0], extent[3])};
    const Builtin& found = *find_builtin(builtin);
    Formulas value = slots_from(found.slot, found.count);
    if (builtin.starts_with("mouse")) return {times(value[0], extent[0]), times(value[1], extent[1])};
    return value;
}

std::optional<Formulas> fitting_builtin(const Variable& argument, const Resource& target) {
    const Builtin* builtin = find_builtin(argument.name);
    if (builtin == nullptr || !fits(*builtin, argument, target)) return std::nullopt;
    if (builtin->name == "size") return slots_from(target.slot, argument.type.members.size());
    return builtin_value(std::string(builtin->name), target);
}

std::string_view likely_builtin(const Param& control) {
    if (control.initial.size() != 1 || control.is_bool || is_float(control.scalar)) return "";
    const std::string name = folded(control.name);
    const auto names_side = [&](std::string_view side, std::string_view lines, std::string_view axis) {
        const std::string_view rest = name.ends_with(axis)
                                          ? std::string_view(name).substr(0, name.size() - 1)
                                          : std::string_view(name).substr(name.starts_with(axis) ? 1 : name.size());
        return contains(name, side) || name.ends_with(lines) ||
               is_one_of(rest, {"n", "num", "max", "size", "dim", "res", "len", "count"});
    };
    if (names_side("width", "cols", "x") || name.ends_with("columns") || name == "ncol") return "width";
    if (names_side("height", "rows", "y") || name == "nrow") return "height";
    return is_one_of(name, {"n", "size", "length", "len", "numpixels", "npixels", "numelements"}) ? "count" : "";
}

std::string arg_text(std::string_view argument, std::string_view binding) {
    return replace_all(replace_all(option_text(Option::arg, "{}"), "NAME", binding), "{}", argument);
}

Supply supply_of(std::string_view name, const Type& type) {
    const std::optional<Format> format = type.vector_format();
    if (!format) return Supply::passed;
    if (folded(name) == "uv" && format->channels == 2 && is_float(format->scalar)) return Supply::uv;
    if (folded(name) != "at" || is_float(format->scalar)) return Supply::passed;
    return std::array{Supply::index, Supply::at2, Supply::at3, Supply::passed}[format->channels - 1];
}

}  // namespace easel::plugin
