#include "compile/cpp_compiler.h"

#include <algorithm>
#include <cstdlib>
#include <future>

#include "compile/assets.h"
#include "compile/dependencies.h"
#include "compile/dwarf.h"
#include "compile/dwarf_type.h"
#include "compile/gpu_refusals.h"
#include "compile/tokens.h"
#include "compile/variables.h"
#include "core/hash.h"
#include "core/text.h"
#include "plugin/binder.h"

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

/// Empty for a file that is missing, or cannot be read.
std::string hash_of(const fs::path& file) {
    try {
        return hash_hex(read_file(file));
    } catch (const Error&) {
        return "";
    }
}

/// A cache entry is the image, the assembly and the guess, then the path and the hash of each dependency.
bool is_current(const std::vector<std::string>& entry, const Sources& sources) {
    for (std::size_t i = 3; i + 1 < entry.size(); i += 2) {
        sources.on_dependency(entry[i]);
        if (hash_of(entry[i]) != entry[i + 1]) return false;
    }
    return entry.size() >= 3;
}

void describe_variables(const Assembly& assembly, const DebugInfo& info, std::string_view symbol,
                        plugin::Function& function, std::set<std::string>& zeroed) {
    for (const std::string_view reached : assembly.reached_from(symbol)) {
        const auto constant =
            std::ranges::find(info.constants, reached, &std::pair<std::string, plugin::Variable>::first);
        const bool is_blank = !assembly.has_initial_value(reached);
        if (constant != info.constants.end()) {
            (is_blank ? function.blank_constants : function.initialized_variables).push_back(constant->second.name);
        } else if (assembly.is_variable(reached)) {
            function.uses.variables = true;
            if (is_blank) zeroed.insert(last_name(std::string(reached)));
            (is_blank ? function.blank_variables : function.initialized_variables)
                .push_back(source_name(std::string(reached)));
        }
    }
}

std::vector<StaticVariable> ptx_variables(const Assembly& assembly, const Binary& binary) {
    std::vector<StaticVariable> variables;
    if (!assembly.has_variables()) return variables;
    for (const std::string& entry : binary.entries) {
        for (const std::string_view reached : assembly.reached_from(entry)) {
            const std::string symbol(reached);
            if (assembly.is_variable(symbol) && std::ranges::count(variables, symbol, &StaticVariable::symbol) == 0)
                variables.push_back({variable_name(symbol), symbol});
        }
    }
    return variables;
}

}  // namespace

CppCompiler::CppCompiler(const std::string& runtime_header)
    : assets_(unpack_assets()),
      runtime_header_(assets_ / "src/runtime" / runtime_header),
      cache_(cache_folder() / "kernels") {}

std::string CppCompiler::unit(const Attempt& attempt) const {
    const Sources& sources = attempt.sources();
    const std::string ending = attempt.ending();
    std::string text;
    const auto include = [&](const fs::path& header) {
        text += fmt::format("#include \"{}\"\n", (assets_ / "src/runtime" / header).string());
    };
    if (attempt.dialect == Dialect::cuda) include(runtime_header_);
    if (attempt.exports && attempt.exports->is_specialized) include("special.h");
    if (attempt.purpose == Purpose::object) std::ranges::for_each(object_headers(attempt), include);
    if (needs_lerp_renamed(sources, ending)) {
        // A file with no prelude may include <cmath> only later.
        text += attempt.dialect == Dialect::cpp ? "#include <math.h>\n" : "";
        text += "#define lerp(...) own_lerp_(__VA_ARGS__)\n";
    }
    return text + unit_text(sources.code) + ending;
}

std::string CppCompiler::cache_key(const Attempt& first) const {
    const plugin::Code& code = first.program.code;
    std::string key =
        fmt::format("{} {}\n{} {} {} {}\n{}", compiling_code_hash(), identity(), first.program.fingerprint,
                    static_cast<int>(first.purpose), code.fast_math, code.debug, unit(first));
    if (first.program.is_part)
        key += fmt::format("\npart {} {} {}", first.is_relocatable, first.program_error, join(first.reached));
    for (const fs::path& folder : code.include_folders) key += "\n" + folder.string();
    for (const fs::path& folder : environment_folders()) key += "\nfrom the environment: " + folder.string();
    return key;
}

Output CppCompiler::compile_afresh(Attempt first) const {
    return try_attempts(std::move(first), [&](const Attempt& attempt) { return compile(unit(attempt), attempt); });
}

Output CppCompiler::compile_cached(Attempt first) const {
    return cached(std::move(first), [&](Attempt attempt) { return compile_afresh(std::move(attempt)); });
}

Output CppCompiler::cached(Attempt first, const std::function<Output(Attempt)>& make) const {
    const Sources sources = first.program;
    const std::string key = cache_key(first);
    if (auto entry = cache_.find(key); entry && is_current(*entry, sources))
        return {std::move((*entry)[0]), std::move((*entry)[1]), std::move((*entry)[2]), false, true};

    std::set<fs::path> dependencies;
    first.program.on_dependency = [&](const fs::path& file) {
        // The key covers these.
        if (file.string().starts_with(assets_.string()) ||
            std::ranges::count(sources.files, file, &SourceFile::path) > 0)
            return;
        if (dependencies.insert(file).second) sources.on_dependency(file);
    };
    const auto start = std::chrono::system_clock::now();
    Output output = make(std::move(first));
    if (!sources.is_complete && !output.has_dependencies) return output;

    std::vector<std::string> entry{output.image, output.assembly, output.guess};
    for (const fs::path& file : dependencies) entry.insert(entry.end(), {file.string(), hash_of(file)});
    // The compiler read the files itself, and a save meanwhile would file one version's code under another's hashes.
    if (gather_sources(sources.code).fingerprint == sources.fingerprint &&
        std::ranges::none_of(dependencies, [&](const fs::path& file) { return changed_since(file, start); }))
        cache_.store(key, entry);
    return output;
}

// CUDA's signatures come from unoptimized code, where `dim3 b = blockIdx` reads all three axes, whichever are used.
void CppCompiler::drop_unused_axes(Sources sources, const std::vector<std::string>& names, const std::string& symbol,
                                   plugin::Uses& uses) const {
    sources.code.debug = false;
    const Output output = compile_cached({.program = std::move(sources), .purpose = Purpose::axes, .names = names});
    const Assembly assembly = read_assembly(output.assembly);
    if (!assembly.is_ptx_kernel(symbol)) return;
    plugin::Function optimized;
    assembly.describe(symbol, optimized);
    uses.thread_axes = optimized.uses.thread_axes;
    uses.block_axes = optimized.uses.block_axes;
}

plugin::Signatures CppCompiler::read_signatures(const Sources& sources, const std::vector<std::string>& names) const {
    if (!sources.code.is_linked()) return describe_kernels(sources, names);
    plugin::Signatures signatures;
    std::future<plugin::Signatures> kernels;
    if (!names.empty())
        kernels = std::async(std::launch::async, [&] { return describe_kernels(unit_sources(sources, 0), names); });
    if (!sources.code.calls.empty()) describe_calls(sources, signatures);
    if (!kernels.valid()) return signatures;
    plugin::Signatures all = kernels.get();
    all.calls = std::move(signatures.calls);
    if (all.why_unsavable.empty()) all.why_unsavable = signatures.why_unsavable;
    if (all.why_unsavable.empty()) all.why_unsavable = why_statics_are_unsavable(sources);
    // What the kernels were described without is in the library all the same.
    all.guesses = std::move(signatures.guesses);
    return all;
}

plugin::Signatures CppCompiler::describe_kernels(const Sources& sources, const std::vector<std::string>& names) const {
    const Output output = compile_cached({.program = sources, .purpose = Purpose::signatures, .names = names});
    const Assembly assembly = read_assembly(output.assembly);
    std::multimap<std::string, std::string> named;
    for (std::size_t i = 0; i < names.size(); ++i) named.emplace(assembly.pointee_of(named_pointer(i)), names[i]);

    DebugInfo info = read_debug_info(output.image, [&](const std::string& symbol) {
        return !symbol.empty() && !contains(symbol, "easel_absent") && !is_pixel_kernel_name(symbol) &&
               (named.contains(symbol) || assembly.is_ptx_kernel(symbol));
    });
    plugin::Signatures signatures;
    for (const auto& constant : info.constants) signatures.constants.push_back(constant.second);
    if (!output.guess.empty()) signatures.guesses.push_back(output.guess);
    std::set<std::string> zeroed;
    for (auto& [symbol, function] : info.functions) {
        function.is_kernel = function.is_kernel || assembly.is_ptx_kernel(symbol);
        assembly.describe(symbol, function);
        describe_variables(assembly, info, symbol, function, zeroed);
        // CUB and Thrust bring kernels of their own.
        if (!named.contains(symbol) && (function.name.starts_with("cub::") || function.name.starts_with("thrust::")))
            continue;
        if (assembly.is_ptx_kernel(symbol) && (function.uses.thread_axes == 7 || function.uses.block_axes == 7))
            drop_unused_axes(sources, names, symbol, function.uses);
        std::ranges::move(gpu_refusals(assembly, symbol, function), std::back_inserter(signatures.warnings));
        if (!named.contains(symbol)) signatures.functions.push_back(function);
        for (auto [name, end] = named.equal_range(symbol); name != end; ++name) {
            signatures.functions.emplace_back(function).name = name->second;
        }
    }
    const auto has_variables = [](const plugin::Function& function) {
        return function.uses.variables || !function.initialized_variables.empty();
    };
    if (std::ranges::any_of(signatures.functions, has_variables)) {
        signatures.setters = find_setters(sources);
        const std::set<std::string> with_addresses = variables_with_addresses(output.image);
        for (const std::string& name : zeroed) {
            if (with_addresses.contains(name)) signatures.why_unsavable = address_text(name);
        }
        for (const auto& [name, setters] : signatures.setters) {
            if (with_addresses.contains(name) && (setters.device_function || !setters.kernels.empty()))
                signatures.why_unsavable = address_text(name);
        }
    }
    for (plugin::Function& function : signatures.functions) {
        function.changes_initialized_variables =
            std::ranges::any_of(function.initialized_variables, [&](const std::string& name) {
                if (std::ranges::count(signatures.constants, name, &plugin::Variable::name) > 0) return false;
                const plugin::Setters& setters = signatures.setters[std::string(plugin::unqualified(name))];
                const std::string_view own = function.name;
                return setters.device_function ||
                       std::ranges::count(setters.kernels, plugin::unqualified(own.substr(0, own.find('<')))) > 0;
            });
    }
    std::ranges::stable_sort(signatures.functions, {},
                             [](const plugin::Function& function) { return function.where.line; });
    return signatures;
}

Binary CppCompiler::build(const Sources& sources, const plugin::Exports& exports) const {
    if (sources.code.is_linked()) return library_binary(sources, exports);
    return binary_of(compile_cached({.program = sources, .purpose = Purpose::run, .exports = exports}), exports);
}

std::optional<Binary> CppCompiler::build_quickly(const Sources& sources, const plugin::Exports& exports,
                                                 const Probe& probe) const {
    if (sources.code.debug || sources.code.is_linked()) return std::nullopt;
    try {
        const auto entry = cache_.find(cache_key({.program = sources, .purpose = Purpose::run, .exports = exports}));
        if (entry && is_current(*entry, sources)) return std::nullopt;
        Attempt attempt{.program = sources, .purpose = Purpose::quick, .names = probe.names, .exports = exports};
        if (probes_in_quick_builds() && !probe.names.empty()) {
            attempt.on_signatures = [&](Output output) {
                cached({.program = sources, .purpose = Purpose::signatures, .names = probe.names},
                       [&](const Attempt&) { return std::move(output); });
                probe.on_done();
            };
        } else {
            probe.on_done();
        }
        return binary_of(compile_afresh(std::move(attempt)), exports);
    } catch (const NoQuickBuild&) {
        return std::nullopt;
    } catch (const Error&) {
        // If the code is at fault, the final build will say how.
        return std::nullopt;
    }
}

void CppCompiler::warm_up(const Sources& sources, const plugin::Exports& exports) const noexcept {
    if (sources.code.is_linked()) return;
    for (const Purpose purpose : {Purpose::signatures, Purpose::quick, Purpose::run}) {
        if (purpose == Purpose::quick && sources.code.debug) continue;
        Attempt attempt{.program = sources, .purpose = purpose};
        if (purpose != Purpose::signatures) attempt.exports = exports;
        try {
            throw_if(sources.is_abandoned);
            prepare(unit(attempt), attempt);
        } catch (const std::exception&) {
            // The next real compile will say what is wrong.
            continue;
        }
    }
}

Binary CppCompiler::binary_of(Output output, const plugin::Exports& exports) const {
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
    binary.was_cached = output.was_cached;
    for (std::size_t i = 0; i < exports.entries.size(); ++i) {
        if (exports.is_wrapped(i) && !output.assembly.empty()) binary.entries[i] = pixel_kernel_name(i);
    }
    for (const std::string& entry : binary.entries) {
        binary.argument_sizes.push_back(assembly.parameter_sizes(entry));
        binary.launch_bounds.push_back(assembly.launch_bound(entry));
        binary.resident_blocks.push_back(assembly.resident_blocks(entry));
    }
    binary.variables = output.assembly.empty() ? library_variables(binary.image) : ptx_variables(assembly, binary);
    return binary;
}

}  // namespace easel::compile
