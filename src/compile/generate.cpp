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

/// Declares `NAME_arguments`, the types of a function's arguments.
std::string types_text(const std::string& name, const std::string& function, std::size_t count) {
    std::vector<std::string> indices(count);
    for (std::size_t i = 0; i < count; ++i) indices[i] = std::to_string(i);
    return fmt::format(
        "using {}_arguments = decltype(easel_runtime::arguments_of(easel_runtime::Indices<{}>{{}}, &{}));\n", name,
        join(indices), function);
}

/// Statements that set the entry's constants. `launched` names the arguments of a launch.
std::string fixes_text(const Entry& entry, const std::vector<std::string>& launched) {
    std::string text;
    for (const plugin::Fixed& fixed : entry.fixed) {
        text += fmt::format("easel_runtime::fix<{}, {}>({}, {:#x}ULL); ", fixed.offset, fixed.size_bytes,
                            launched.at(fixed.argument), fixed.bits);
    }
    return text;
}

std::string special_kernel(const Entry& entry, const std::string& name, const std::string& function) {
    std::vector<std::string> parameters;
    std::vector<std::string> arguments;
    for (int i = 0; i < entry.argument_count; ++i) {
        parameters.push_back(fmt::format("easel_runtime::Nth<{0}, {1}_arguments> easel_{0}", i, name));
        arguments.push_back(fmt::format("easel_{}", i));
    }
    const std::string bounds = entry.launch_bounds.empty() ? "" : "EASEL_LAUNCH_BOUNDS(" + entry.launch_bounds + ") ";
    return types_text(name, function, arguments.size()) +
           fmt::format("extern \"C\" EASEL_GLOBAL void {}{}({}) {{ {}({})({}); }}\n", bounds, name, join(parameters),
                       fixes_text(entry, arguments), function, join(arguments));
}

std::string pixel_kernel(const Entry& entry, const std::string& name) {
    constexpr std::array<std::string_view, 5> makers{"", "index", "at2", "at3", "uv"};
    std::string parameters;
    std::vector<std::string> arguments;
    std::vector<std::string> launched{"easel_out", "easel_width", "easel_height", "easel_depth"};
    for (std::size_t i = 0; i < entry.supplies.size(); ++i) {
        const std::string type = fmt::format("easel_runtime::Nth<{}, {}_arguments>", i, name);
        if (entry.supplies[i] == Supply::passed) {
            parameters += fmt::format(", {} easel_{}", type, i);
            arguments.push_back(launched.emplace_back(fmt::format("easel_{}", i)));
        } else {
            arguments.push_back(fmt::format("easel_runtime::make_{}<{}>(easel_place)",
                                            makers[static_cast<std::size_t>(entry.supplies[i])], type));
        }
    }
    // NVRTC before 12.8 cannot debug a lambda that comes from a macro.
    return types_text(name, "::" + entry.function, arguments.size()) +
           fmt::format(
               "EASEL_PIXEL_KERNEL({}{}) {{ {}easel_runtime::fill<{}>(easel_out, easel_width, easel_height, "
               "easel_depth, "
               "[&](easel_runtime::Place easel_place) EASEL_INLINED {{ return {}::element(::{}({})); }}); }}\n",
               name, parameters, fixes_text(entry, launched), plugin::pixel_run_length(entry.target), store_type(entry),
               entry.function, join(arguments));
}

}  // namespace

std::string signatures_text(const std::vector<std::string>& names) {
    std::string text = fmt::format("#line 1 \"{}\"\nEASEL_SIGNATURES_START\n", end_of_code);
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (!names[i].empty())
            text += fmt::format("#line 1 \"{0}\"\nEASEL_KEEP({0}, ::{1})\n", named_pointer(i), names[i]);
    }
    return text;
}

std::string calls_text(const std::vector<std::string>& names) {
    std::string text;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (!names[i].empty())
            text += fmt::format("#line 1 \"{0}\"\nEASEL_CALL({1}, {0}, ::{2})\n", named_pointer(i), call_thunk(i),
                                names[i]);
    }
    return text;
}

std::string call_thunk(std::size_t position) { return fmt::format("easel_call_{}", position); }

bool is_call_thunk(std::string_view symbol) { return symbol.starts_with("easel_call_"); }

std::string named_pointer(std::size_t position) { return fmt::format("easel_named_{}", position); }

bool is_about_a_name(std::string_view error_line) { return error_line.starts_with("easel_named_"); }

std::string pixel_kernel_name(std::size_t entry) { return fmt::format("easel_pixel_{}", entry); }

bool is_pixel_kernel_name(std::string_view symbol) { return symbol.starts_with("easel_pixel_"); }

bool has_pixel_kernel(std::string_view text) { return contains(text, "\nEASEL_PIXEL_KERNEL("); }

std::string exports_text(const plugin::Exports& exports, Naming naming) {
    std::string text = "#line 1 \"generated code\"\n";
    for (std::size_t i = 0; i < exports.entries.size(); ++i) {
        const Entry& entry = exports.entries[i];
        if (entry.is_call) continue;
        const std::string function = naming == Naming::by_name ? "::" + entry.function
                                                               : fmt::format("*static_cast<void (*)({})>(&::{})",
                                                                             entry.parameters, entry.function);
        if (!exports.is_wrapped(i)) {
            text += fmt::format("EASEL_ENTRY(easel_entry_{}, {}, {})\n", i, entry.cooperative, function);
            continue;
        }
        const std::string kernel = pixel_kernel_name(i);
        text += entry.is_pixel ? pixel_kernel(entry, kernel) : special_kernel(entry, kernel, function);
        text += fmt::format("EASEL_PIXEL_ENTRY(easel_entry_{}, {}, ::{})\n", i, entry.cooperative, kernel);
    }
    for (std::size_t i = 0; i < exports.constants.size(); ++i)
        text += fmt::format("EASEL_KEEP(easel_constant_{}, ::{})\n", i, exports.constants[i]);
    return text;
}

}  // namespace easel::compile
