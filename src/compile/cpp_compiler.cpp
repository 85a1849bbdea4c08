#include "compile/cpp_compiler.h"

#include <algorithm>

#include "compile/assets.h"
#include "compile/device_code.h"
#include "compile/diagnostics.h"
#include "compile/dwarf.h"
#include "compile/generate.h"
#include "compile/tokens.h"
#include "core/text.h"

namespace easel::compile {
namespace {

/// C++20 put a `lerp` in <math.h>. Most older vector maths has its own, NVIDIA's helper_math.h too, which would clash
/// with that one or silently lose calls to it.
bool needs_lerp_renamed(const Sources& sources, std::string_view ending) {
    bool declared = false;
    for (const SourceFile& file : sources.files) {
        if (!contains(file.text, "lerp")) continue;
        if (contains(file.text, "std::lerp") || contains(file.text, "::lerp;")) return false;
        const Tokens tokens = without_directives(tokenize(file.text));
        for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
            const std::string& before = tokens[i - 1].text;
            declared = declared || (tokens[i].text == "lerp" && tokens[i + 1].text == "(" && is_word_char(before[0]) &&
                                    before != "return" && before != "void");
        }
    }
    return declared && !contains(ending, "::lerp");
}

}  // namespace

CppCompiler::CppCompiler(const std::string& runtime_header)
    : assets_(unpack_assets()),
      runtime_header_(assets_ / "src/runtime" / runtime_header),
      cache_(cache_folder() / "kernels") {}

std::string CppCompiler::unit(const Sources& sources, const std::string& ending) const {
    return fmt::format("#include \"{}\"\n{}{}{}", runtime_header_.string(),
                       needs_lerp_renamed(sources, ending) ? "#define lerp(...) own_lerp_(__VA_ARGS__)\n" : "",
                       unit_text(sources.code), ending);
}

CppCompiler::Output CppCompiler::compile_cached(const Sources& sources, const std::string& ending, Purpose purpose,
                                                const std::function<Output()>& make) const {
    const plugin::Code& code = sources.code;
    std::string key = fmt::format("{} {}\n{} {} {} {}\n{}", compiling_code_hash(), identity(), sources.fingerprint,
                                  static_cast<int>(purpose), code.fast_math, code.debug, unit(sources, ending));
    for (const fs::path& folder : code.include_folders) key += "\n" + folder.string();
    const bool cacheable = !sources.fingerprint.empty();
    if (auto parts = cacheable ? cache_.find(key) : std::nullopt; parts && parts->size() == 3)
        return {std::move((*parts)[0]), std::move((*parts)[1]), std::move((*parts)[2])};

    Output output = make();
    // The compiler read the files itself, and a save since they were hashed would file the new code under the old key.
    if (cacheable && gather_sources(code).fingerprint == sources.fingerprint)
        cache_.store(key, {output.image, output.assembly, output.guess});
    return output;
}

CppCompiler::Output CppCompiler::compile_program(const Sources& sources, const std::string& ending,
                                                 Purpose purpose) const {
    try {
        return compile(unit(sources, ending), sources, purpose);
    } catch (const Error& whole_error) {
        const std::vector<std::string> errors = error_lines(whole_error.what());
        const std::string first = errors.empty() ? std::string(split(whole_error.what(), '\n').at(0)) : errors[0];
        if (first.starts_with("easel_named_")) throw;
        const TemporaryFolder folder;
        const std::optional<DeviceCode> device =
            extract_device_code(sources, ending, {folder.path(), assets_ / "src/runtime/stubs"});
        if (!device) throw;
        const std::string left_out =
            "the host code" + (device->headers.empty() ? "" : " and its headers (" + join(device->headers) + ")");
        try {
            Output output = compile(unit(device->sources, ending), device->sources, purpose);
            output.guess = fmt::format("the kernels are taken not to need {}, left out because of: {}{}", left_out,
                                       replace_all(replace_all(first, "fatal ", ""), "error: ", ""),
                                       output.guess.empty() ? "" : "; " + output.guess);
            return output;
        } catch (const Error& error) {
            if (contains(error.what(), first)) throw;
            fail("{}\nThat is without {}. The whole program fails with:\n  {}", error.what(), left_out, first);
        }
    }
}

CppCompiler::Output CppCompiler::compile_signatures(const Sources& sources, std::vector<std::string> names,
                                                    Purpose purpose) const {
    try {
        return compile_program(sources, signatures_text(names), purpose);
    } catch (const Error& error) {
        // A name that is not a function is for the plan to report, with the ones that are.
        const std::vector<std::string> errors = error_lines(error.what());
        bool dropped = false;
        for (std::size_t i = 0; i < names.size(); ++i) {
            const auto is_about_name = [&](const std::string& line) {
                return line.starts_with(fmt::format("easel_named_{}:", i));
            };
            if (names[i].empty() || std::ranges::none_of(errors, is_about_name)) continue;
            names[i].clear();
            dropped = true;
        }
        if (!dropped) fail("{}{}", error.what(), advice_for(error.what()));
        return compile_signatures(sources, std::move(names), purpose);
    }
}

CppCompiler::Output CppCompiler::signatures_cached(const Sources& sources, const std::vector<std::string>& names,
                                                   Purpose purpose) const {
    return compile_cached(sources, signatures_text(names), purpose,
                          [&] { return compile_signatures(sources, names, purpose); });
}

// CUDA's signatures come from unoptimized code, where `dim3 b = blockIdx` reads all three axes, whichever are used.
void CppCompiler::drop_unused_axes(Sources sources, const std::vector<std::string>& names, const std::string& symbol,
                                   plugin::Uses& uses) const {
    sources.code.debug = false;
    const Output output = signatures_cached(sources, names, Purpose::run);
    const Assembly assembly = read_assembly(output.assembly);
    if (!assembly.is_ptx_kernel(symbol)) return;
    plugin::Function optimized;
    assembly.describe(symbol, optimized);
    uses.thread_axes = optimized.uses.thread_axes;
    uses.block_axes = optimized.uses.block_axes;
}

plugin::Signatures CppCompiler::read_signatures(const Sources& sources, const std::vector<std::string>& names) const {
    const Output output = signatures_cached(sources, names, Purpose::signatures);
    const Assembly assembly = read_assembly(output.assembly);
    std::multimap<std::string, std::string> named;
    for (std::size_t i = 0; i < names.size(); ++i)
        named.emplace(assembly.pointee_of(fmt::format("easel_named_{}", i)), names[i]);

    DebugInfo info = read_debug_info(output.image, [&](const std::string& symbol) {
        return !symbol.empty() && !contains(symbol, "easel_absent") &&
               (named.contains(symbol) || assembly.is_ptx_kernel(symbol));
    });
    plugin::Signatures signatures;
    for (const auto& constant : info.constants) signatures.constants.push_back(constant.second);
    if (!output.guess.empty()) signatures.guesses.push_back(output.guess);
    for (auto& [symbol, function] : info.functions) {
        function.is_kernel = function.is_kernel || assembly.is_ptx_kernel(symbol);
        assembly.describe(symbol, function);
        const std::vector<std::string_view> reached = assembly.reached_from(symbol);
        for (const auto& [constant_symbol, constant] : info.constants) {
            if (std::ranges::count(reached, constant_symbol) > 0 && !assembly.has_initial_value(constant_symbol))
                function.blank_constants.push_back(constant.name);
        }
        // CUB and Thrust bring kernels of their own.
        if (!named.contains(symbol) && (function.name.starts_with("cub::") || function.name.starts_with("thrust::")))
            continue;
        if (assembly.is_ptx_kernel(symbol) && (function.uses.thread_axes == 7 || function.uses.block_axes == 7))
            drop_unused_axes(sources, names, symbol, function.uses);
        if (!named.contains(symbol)) signatures.functions.push_back(function);
        for (auto [name, end] = named.equal_range(symbol); name != end; ++name) {
            signatures.functions.emplace_back(function).name = name->second;
        }
    }
    std::ranges::stable_sort(signatures.functions, {},
                             [](const plugin::Function& function) { return function.where.line; });
    return signatures;
}

CppCompiler::Output CppCompiler::compile_exports(const Sources& sources, const plugin::Exports& exports) const {
    try {
        return compile_program(sources, exports_text(exports), Purpose::run);
    } catch (const Error& error) {
        // The signatures lack an overload that is only declared, such as a stale prototype in a header.
        const std::string by_types = exports_text(exports, Naming::by_types);
        if (!contains(error.what(), "generated code:") || by_types == exports_text(exports)) throw;
        return compile_program(sources, by_types, Purpose::run);
    }
}

Binary CppCompiler::build(const Sources& sources, const plugin::Exports& exports) const {
    Output output =
        compile_cached(sources, exports_text(exports), Purpose::run, [&] { return compile_exports(sources, exports); });
    // A shared library exports the generated names; a cubin, the symbols that they point to.
    const Assembly assembly = read_assembly(output.assembly);
    const auto symbols = [&](std::string_view kind, std::size_t count) {
        std::vector<std::string> found;
        for (std::size_t i = 0; i < count; ++i) {
            const std::string name = fmt::format("easel_{}_{}", kind, i);
            found.push_back(output.assembly.empty() ? name : assembly.pointee_of(name));
        }
        return found;
    };
    Binary binary{std::move(output.image), symbols("entry", exports.entries.size()),
                  symbols("constant", exports.constants.size())};
    for (std::size_t i = 0; i < exports.entries.size(); ++i) {
        if (exports.entries[i].is_pixel && !output.assembly.empty()) binary.entries[i] = pixel_kernel_name(i);
    }
    for (const std::string& entry : binary.entries) {
        binary.argument_sizes.push_back(assembly.parameter_sizes(entry));
        binary.launch_bounds.push_back(assembly.launch_bound(entry));
    }
    return binary;
}

}  // namespace easel::compile
