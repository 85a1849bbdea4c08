// The part of CppCompiler that builds a plugin with its host code: an object for each file, linked into a shared
// library.

#include <algorithm>
#include <future>

#include "compile/cpp_compiler.h"
#include "compile/dwarf.h"
#include "compile/dwarf_type.h"
#include "compile/host_outline.h"
#include "compile/link_errors.h"
#include "compile/variables.h"
#include "core/hash.h"
#include "core/text.h"

namespace easel::compile {
namespace {

using Strings = std::vector<std::string>;

/// These link on CUDA, and could only fail. Wrapped by nothing, they are reported as missing if a call reaches them.
constexpr std::array interop_functions{"cudaGraphicsMapResources", "cudaGraphicsGLRegisterBuffer",
                                       "cudaGraphicsGLRegisterImage", "cudaGLMapBufferObject",
                                       "cudaGLRegisterBufferObject"};

/// The unit that gets a call's thunk: the first that defines the function, or else that declares it.
std::size_t unit_for(const std::string& call, const std::vector<Attempt>& units,
                     const std::vector<HostOutline>& outlines) {
    const auto first = [&](const auto& test) {
        std::size_t index = 0;
        while (index < outlines.size() && (units[index].dialect == Dialect::c || !test(outlines[index]))) ++index;
        return index;
    };
    std::size_t index = first([&](const HostOutline& outline) { return !outline.named(call).empty(); });
    if (index == outlines.size())
        index = first(
            [&](const HostOutline& outline) { return outline.declared().contains(call.substr(call.rfind(':') + 1)); });
    return index == outlines.size() ? 0 : index;
}

Dialect dialect_of(const fs::path& file) {
    const std::string extension = lowercase(file.extension().string());
    if (extension == ".cu") return Dialect::cuda;
    return extension == ".c" ? Dialect::c : Dialect::cpp;
}

std::vector<Attempt> users_units(const Sources& sources, const HostOutline& whole, const plugin::Exports& exports) {
    const plugin::Code& code = sources.code;
    const Words reached = whole.reached_from(code.calls);
    std::vector<Attempt> units;
    std::vector<HostOutline> outlines;
    for (std::size_t i = 0; i <= code.linked_files.size(); ++i) {
        Attempt& unit = units.emplace_back(Attempt{.program = unit_sources(sources, i), .purpose = Purpose::object});
        unit.dialect = i == 0 ? Dialect::cuda : dialect_of(code.linked_files[i - 1]);
        unit.is_relocatable = whole.shares_variables() && unit.dialect == Dialect::cuda;
        unit.names.resize(code.calls.size());
        std::ranges::set_intersection(outlines.emplace_back(unit.program).declared(), reached,
                                      std::back_inserter(unit.reached));
    }
    for (std::size_t i = 0; i < code.calls.size(); ++i)
        units[unit_for(code.calls[i], units, outlines)].names[i] = code.calls[i];
    // Without kernels to launch, it is the very object that gave the signatures.
    if (!exports.constants.empty() || !std::ranges::all_of(exports.entries, &plugin::Entry::is_call))
        units[0].exports = exports;
    return units;
}

/// `--wrap=NAME` for each `__wrap_NAME` in the runtime's object.
Strings wrap_options(std::string_view object) {
    constexpr std::string_view prefix = "__wrap_";
    Words names(interop_functions.begin(), interop_functions.end());
    for (std::size_t at = 0; (at = object.find(prefix, at)) != std::string_view::npos;) {
        at += prefix.size();
        names.emplace(object.substr(at, object.find('\0', at) - at));
    }
    Strings options;
    for (const std::string& name : names) options.push_back("--wrap=" + name);
    return options;
}

}  // namespace

std::vector<Output> CppCompiler::compile_units(std::vector<Attempt>& units) const {
    const auto relocate = [&] {
        for (Attempt& one : units) one.is_relocatable = one.dialect == Dialect::cuda;
    };
    const auto was_relocated = [&](Attempt one) {
        one.is_relocatable = true;
        return one.dialect == Dialect::cuda && cache_.find(cache_key(one)).has_value();
    };
    if (std::ranges::any_of(units, was_relocated)) relocate();

    std::vector<Output> objects(units.size());
    std::atomic<std::size_t> next = 0;
    std::vector<std::exception_ptr> failures(units.size());
    std::atomic<bool> needs_relocation = false;
    const auto work = [&] {
        for (std::size_t i = next++; i < units.size() && !needs_relocation; i = next++) {
            try {
                objects[i] = compile_cached(units[i]);
            } catch (const NeedsRelocation&) {
                needs_relocation = true;
            } catch (...) {
                failures[i] = std::current_exception();
            }
        }
    };
    std::vector<std::future<void>> workers;
    while (std::ssize(workers) + 1 < std::min<std::ptrdiff_t>(usable_cores(), std::ssize(units)))
        workers.push_back(std::async(std::launch::async, work));
    work();
    workers.clear();
    if (needs_relocation) {
        relocate();
        return compile_units(units);
    }
    for (const std::exception_ptr& failure : failures) {
        if (failure) std::rethrow_exception(failure);
    }
    return objects;
}

Outcome CppCompiler::link_cached(const Sources& sources, const std::vector<Output>& objects, bool is_relocatable,
                                 std::string& image) const {
    std::string key = fmt::format("link {} {} {} {}", compiling_code_hash(), identity(), is_relocatable,
                                  std::getenv("LIBRARY_PATH") != nullptr ? std::getenv("LIBRARY_PATH") : "");
    for (const Output& object : objects) key += hash_hex(object.image);
    for (const fs::path library : sources.code.libraries)
        key += "\n" + library.string() + (library.is_absolute() ? hash_hex(read_file(library)) : "");
    if (auto entry = cache_.find(key)) {
        image = std::move(entry->at(0));
        return {};
    }

    const TemporaryFolder folder;
    Link link{.folder = folder.path(), .is_relocatable = is_relocatable, .is_abandoned = sources.is_abandoned};
    for (const Output& object : objects)
        write_file(folder / link.inputs.emplace_back(fmt::format("{}.o", link.inputs.size())), object.image);
    // nvcc pastes its arguments into shell commands, so it is shown no path of the user's.
    for (const fs::path library : sources.code.libraries) {
        if (!library.is_absolute()) {
            link.inputs.push_back("-l" + library.string());
            continue;
        }
        const bool is_shared = library.extension() != ".a" && library.extension() != ".o";
        if (is_shared) link.library_folders.push_back(library.parent_path());
        const std::string name = is_shared ? "-l:" + library.filename().string()
                                           : fmt::format("{}{}", link.inputs.size(), library.extension().string());
        if (!is_shared) fs::create_symlink(library, folder / name);
        if (!std::ranges::all_of(name, [](char c) { return is_word_char(c) || contains("+-.:", {&c, 1}); }))
            fail("{}: a library's name may have only letters, digits and + - _ .", shown_path(library));
        link.inputs.push_back(name);
    }
    // Whatever no call reaches is dropped, with its need of OpenGL.
    write_file(folder / "symbols",
               "{ global: easel_run_call; easel_lend; easel_unload; easel_call_*; easel_named_*; easel_entry_*; "
               "easel_constant_*; "
               "local: *; };");
    write_file(folder / "options", "-Wl,--gc-sections,--no-undefined,--version-script=symbols," +
                                       join(wrap_options(objects.back().image), ","));
    Outcome outcome = run_linker(link);
    if (outcome.exit_code == 0) cache_.store(key, {image = read_file(folder / "library.so")});
    return outcome;
}

Output CppCompiler::build_library(const Sources& sources, const HostOutline& outline,
                                  const plugin::Exports& exports) const {
    std::vector<Attempt> units = users_units(sources, outline, exports);
    const std::size_t users_count = units.size();
    std::vector<fs::path> runtime = runtime_sources();
    runtime.push_back(assets_ / "src/runtime/host/library.cpp");
    for (const fs::path& file : runtime)
        units.push_back(
            {.program = gather_sources({.files = {file}}), .purpose = Purpose::object, .dialect = Dialect::runtime});

    std::string first_failure;
    for (;;) {
        const std::vector<Output> objects = compile_units(units);
        Output library{.was_cached = std::ranges::all_of(objects, &Output::was_cached)};
        const Outcome outcome = link_cached(sources, objects, units[0].is_relocatable, library.image);
        if (outcome.exit_code == 0) {
            for (const Output& object : objects) library.guess += object.guess.empty() ? "" : object.guess + "\n";
            return library;
        }
        const std::string failure = explain_link(outcome.output, sources.code, outline, is_for_cpu());
        if (!first_failure.empty()) throw Error(failure);
        // The constructor of a global that no call uses may be all that needs them.
        const Words reached = outline.reached_from(sources.code.calls);
        const Strings missing = missing_symbols(outcome.output);
        const auto is_unreached = [&](const std::string& name) {
            return is_gl_symbol(name) && !reached.contains(name);
        };
        if (missing.empty() || !std::ranges::all_of(missing, is_unreached)) throw Error(failure);
        first_failure = failure;
        for (Attempt& one : std::span(units).first(users_count)) {
            one.program_error = fmt::format("nothing defines {}", missing[0]);
            one.unusable_headers = {"GL/gl.h"};
            one.header_error = failure;
        }
    }
}

void CppCompiler::describe_calls(const Sources& sources, plugin::Signatures& signatures) const {
    const HostOutline outline(sources);
    const Output library = build_library(sources, outline, {});
    const Strings& names = sources.code.calls;
    Strings pointers;
    for (std::size_t i = 0; i < names.size(); ++i) pointers.push_back(named_pointer(i));
    LibraryInfo info = read_library_info(library.image, pointers);
    // Among the symbols, those cannot be told from the CPU back end's shared memory.
    const bool has_thread_variables = outline.reached_from(names).contains("thread_local");
    info.has_state = info.has_state || has_thread_variables;
    signatures.why_unsavable = why_statics_are_unsavable(sources);
    if (has_thread_variables) signatures.why_unsavable = "its host code has thread_local variables; use buffers";
    if (info.draws_random_numbers)
        signatures.why_unsavable = "its host code draws random numbers from a generator of its own";
    if (info.has_state) {
        const std::map<std::string, plugin::Setters> on_device = find_setters(sources);
        const std::set<std::string> with_addresses = variables_with_addresses(library.image);
        for (const StaticVariable& variable : library_variables(library.image)) {
            const std::string name = last_name(variable.symbol);
            if (with_addresses.contains(name)) signatures.why_unsavable = address_text(name);
            if (on_device.contains(name)) continue;
            signatures.why_unsavable = fmt::format(
                "its host code keeps the variable \"{}\", and whatever that has allocated; keep the values in buffers "
                "or __device__ variables",
                name);
            break;
        }
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
        std::optional<plugin::Function>& function = info.functions[i];
        if (!function) continue;
        function->name = names[i];
        function->is_call = true;
        // Host code may print or write files, so it is never left out of a frame, nor run for a trial.
        function->uses = {.variables = info.has_state, .printing = true};
        function->code_hash = names[i] + sources.fingerprint;
        signatures.calls.push_back(std::move(*function));
    }
    for (const std::string_view guess : split(library.guess, '\n')) {
        if (!guess.empty()) signatures.guesses.emplace_back(guess);
    }
}

Binary CppCompiler::library_binary(const Sources& sources, const plugin::Exports& exports) const {
    Output library = build_library(sources, HostOutline(sources), exports);
    Binary binary{.image = std::move(library.image), .has_host_code = true, .was_cached = library.was_cached};
    const Strings& calls = sources.code.calls;
    for (const plugin::Entry& entry : exports.entries) {
        binary.entries.push_back(entry.is_call ? call_thunk(std::ranges::find(calls, entry.function) - calls.begin())
                                               : fmt::format("easel_entry_{}", binary.entries.size()));
    }
    for (std::size_t i = 0; i < exports.constants.size(); ++i)
        binary.constants.push_back(fmt::format("easel_constant_{}", i));
    binary.variables = library_variables(binary.image);
    binary.launch_bounds.resize(binary.entries.size());
    return binary;
}

}  // namespace easel::compile
