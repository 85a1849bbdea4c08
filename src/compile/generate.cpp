#include "compile/generate.h"

#include "core/text.h"
#include "plugin/launch.h"

// The user's macros are in force here, so every name starts with easel_ or EASEL_. The macros and templates are in
// src/runtime.

namespace easel::compile {
namespace {

using plugin::Entry;
using plugin::Supply;

std::string_view type_name(Scalar scalar) {
    constexpr std::array<std::string_view, 11> names{
        "signed char",        "unsigned char",       "short", "unsigned short", "int", "unsigned", "long long",
        "unsigned long long", "easel_runtime::Half", "float", "double"};
    return names[static_cast<std::size_t>(scalar)];
}

std::string store_type(const Entry& entry) {
    const Format to = entry.target;
    if (!entry.converted_from) return "easel_runtime::StoreAsIs";
    return fmt::format("easel_runtime::StoreConverted<{}, {}, {}, {}, {}>", type_name(entry.converted_from->scalar),
                       entry.converted_from->channels, type_name(to.scalar), to.channels,
                       static_cast<int>(to.encoding));
}

std::string pixel_kernel(const Entry& entry, const std::string& name) {
    constexpr std::array<std::string_view, 5> makers{"", "index", "at2", "at3", "uv"};
    std::string parameters;
    std::vector<std::string> arguments;
    std::vector<std::string> indices;
    for (std::size_t i = 0; i < entry.supplies.size(); ++i) {
        const std::string type = fmt::format("easel_runtime::Nth<{}, {}_arguments>", i, name);
        indices.push_back(std::to_string(i));
        if (entry.supplies[i] == Supply::passed) {
            parameters += fmt::format(", {} easel_{}", type, i);
            arguments.push_back(fmt::format("easel_{}", i));
        } else {
            arguments.push_back(fmt::format("easel_runtime::make_{}<{}>(easel_place)",
                                            makers[static_cast<std::size_t>(entry.supplies[i])], type));
        }
    }
    const std::string types = fmt::format(
        "using {}_arguments = decltype(easel_runtime::arguments_of(easel_runtime::Indices<{}>{{}}, &::{}));\n", name,
        join(indices), entry.function);
    // NVRTC before 12.8 cannot debug a lambda that comes from a macro.
    return types +
           fmt::format(
               "EASEL_PIXEL_KERNEL({}{}) {{ easel_runtime::fill<{}>(easel_out, easel_width, easel_height, easel_depth, "
               "[&](easel_runtime::Place easel_place) {{ return {}::element(::{}({})); }}); }}\n",
               name, parameters, plugin::pixel_run_length(entry.target), store_type(entry), entry.function,
               join(arguments));
}

}  // namespace

std::string signatures_text(const std::vector<std::string>& names) {
    std::string text = "EASEL_SIGNATURES_START\n";
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (!names[i].empty())
            text += fmt::format("#line 1 \"{0}\"\nEASEL_KEEP({0}, ::{1})\n", named_pointer(i), names[i]);
    }
    return text;
}

std::string named_pointer(std::size_t position) { return fmt::format("easel_named_{}", position); }

bool is_about_a_name(std::string_view error_line) { return error_line.starts_with("easel_named_"); }

std::string pixel_kernel_name(std::size_t entry) { return fmt::format("easel_pixel_{}", entry); }

bool is_pixel_kernel_name(std::string_view symbol) { return symbol.starts_with("easel_pixel_"); }

bool has_pixel_kernel(std::string_view text) { return contains(text, "\nEASEL_PIXEL_KERNEL("); }

std::string exports_text(const plugin::Exports& exports, Naming naming) {
    std::string text = "#line 1 \"generated code\"\n";
    for (std::size_t i = 0; i < exports.entries.size(); ++i) {
        const Entry& entry = exports.entries[i];
        const std::string kernel = entry.is_pixel ? pixel_kernel_name(i) : entry.function;
        if (entry.is_pixel) text += pixel_kernel(entry, kernel);
        const std::string chosen = entry.is_pixel || naming == Naming::by_name
                                       ? "::" + kernel
                                       : fmt::format("*static_cast<void (*)({})>(&::{})", entry.parameters, kernel);
        text += fmt::format("EASEL_{}ENTRY(easel_entry_{}, {}, {})\n", entry.is_pixel ? "PIXEL_" : "", i,
                            entry.cooperative, chosen);
    }
    for (std::size_t i = 0; i < exports.constants.size(); ++i)
        text += fmt::format("EASEL_KEEP(easel_constant_{}, ::{})\n", i, exports.constants[i]);
    return text;
}

}  // namespace easel::compile
