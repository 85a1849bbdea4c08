#include "compile/cpp_compiler.h"

#include <algorithm>

#include "compile/assets.h"
#include "compile/diagnostics.h"
#include "compile/dwarf.h"
#include "compile/generate.h"
#include "core/text.h"

namespace easel::compile {

CppCompiler::CppCompiler(const std::string& runtime_header)
    : assets_(unpack_assets()),
      runtime_header_(assets_ / "assets/runtime" / runtime_header),
      cache_(cache_folder() / "kernels") {}

std::vector<std::string> CppCompiler::compile_cached(const Sources& sources, const std::string& ending, Purpose purpose,
                                                     const std::function<Output(const std::string&)>& make) const {
    const plugin::Code& code = sources.code;
    const std::string start = fmt::format("#include \"{}\"\n{}", runtime_header_.string(), unit_text(code));
    std::string key = fmt::format("{}\n{} {} {} {}\n{}{}", identity(), sources.fingerprint, static_cast<int>(purpose),
                                  code.fast_math, code.debug, start, ending);
    for (const fs::path& folder : code.include_folders) key += "\n" + folder.string();
    const bool cacheable = !sources.fingerprint.empty();
    if (auto parts = cacheable ? cache_.find(key) : std::nullopt; parts && parts->size() == 2) return std::move(*parts);

    Output output = make(start);
    std::vector<std::string> parts{std::move(output.image), std::move(output.assembly)};
    // The compiler read the files itself, and a save since they were hashed would file the new code under the old key.
    if (cacheable && gather_sources(code).fingerprint == sources.fingerprint) cache_.store(key, parts);
    return parts;
}

CppCompiler::Output CppCompiler::compile_probe(const std::string& start, const Sources& sources,
                                               std::vector<std::string> names) const {
    try {
        return compile(start + probe_text(names), sources, Purpose::probe);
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
        return compile_probe(start, sources, std::move(names));
    }
}

plugin::Signatures CppCompiler::probe(const Sources& sources, const std::vector<std::string>& names) const {
    const std::vector<std::string> parts =
        compile_cached(sources, probe_text(names), Purpose::probe,
                       [&](const std::string& start) { return compile_probe(start, sources, names); });
    const Assembly assembly = read_assembly(parts[1]);
    std::multimap<std::string, std::string> named;
    for (std::size_t i = 0; i < names.size(); ++i)
        named.emplace(assembly.pointee_of(fmt::format("easel_named_{}", i)), names[i]);

    DebugInfo info = read_debug_info(parts[0], [&](const std::string& symbol) {
        return !symbol.empty() && !contains(symbol, "easel_absent") &&
               (named.contains(symbol) || assembly.is_ptx_kernel(symbol));
    });
    plugin::Signatures signatures{.constants = std::move(info.constants)};
    for (auto& [symbol, function] : info.functions) {
        function.is_kernel = function.is_kernel || assembly.is_ptx_kernel(symbol);
        assembly.describe(symbol, function);
        // CUB and Thrust bring kernels of their own.
        if (!named.contains(symbol) && !function.name.starts_with("cub::") && !function.name.starts_with("thrust::"))
            signatures.functions.push_back(function);
        for (auto [name, end] = named.equal_range(symbol); name != end; ++name) {
            signatures.functions.emplace_back(function).name = name->second;
        }
    }
    std::ranges::stable_sort(signatures.functions, {},
                             [](const plugin::Function& function) { return function.where.line; });
    return signatures;
}

Binary CppCompiler::build(const Sources& sources, const plugin::Exports& exports) const {
    const std::string ending = exports_text(exports);
    std::vector<std::string> parts = compile_cached(sources, ending, Purpose::run, [&](const std::string& start) {
        return compile(start + ending, sources, Purpose::run);
    });
    // A shared library exports the generated names; a cubin, the symbols that they point to.
    const Assembly assembly = read_assembly(parts[1]);
    const auto symbols = [&](std::string_view kind, std::size_t count) {
        std::vector<std::string> found;
        for (std::size_t i = 0; i < count; ++i) {
            const std::string name = fmt::format("easel_{}_{}", kind, i);
            found.push_back(parts[1].empty() ? name : assembly.pointee_of(name));
        }
        return found;
    };
    Binary binary{std::move(parts[0]), symbols("entry", exports.entries.size()),
                  symbols("constant", exports.constants.size())};
    for (const std::string& entry : binary.entries) binary.argument_sizes.push_back(assembly.parameter_sizes(entry));
    return binary;
}

}  // namespace easel::compile
