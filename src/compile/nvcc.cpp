#include "compile/nvcc.h"

#include <algorithm>
#include "compile/dependencies.h"
#include "compile/diagnostics.h"
#include "core/text.h"

namespace easel::compile {
namespace {

std::string target_option(int architecture, bool needs_ptx) {
    return fmt::format("-gencode=arch=compute_{0},code={1}_{0}", architecture, needs_ptx ? "compute" : "sm");
}

/// The option for these adds a half to the time of a small file.
bool seems_to_have_device_lambdas(const Sources& sources) {
    return std::ranges::any_of(sources.files, [](const SourceFile& file) {
        return std::ranges::any_of(std::array{"] __device__", "]__device__", "] __host__", "]__host__"},
                                   [&](const char* mark) { return contains(file.text, mark); });
    });
}

}  // namespace

std::vector<std::string> Nvcc::start_of_command() const {
    if (toolkit_.nvcc.empty()) fail("host code needs nvcc, which was not found; set CUDA_HOME to the toolkit");
    if (toolkit_.host_compiler.empty()) return {toolkit_.nvcc};
    return {toolkit_.nvcc, "-ccbin", toolkit_.host_compiler};
}

Outcome Nvcc::run(std::vector<std::string> options, const Attempt& attempt, const TemporaryFolder& folder) const {
    std::vector<std::string> arguments = start_of_command();
    std::ranges::move(options, std::back_inserter(arguments));
    // nvcc's own -MMD would run the preprocessor a second time.
    arguments.emplace_back("-Xcompiler=-MMD,-MF,unit.d,-idirafter,retired");
    fs::create_directory(folder / "retired");
    for (const std::string_view name : retired_headers) write_file(folder / "retired" / name, "");
    if (attempt.purpose == Purpose::object) fs::copy(assets_ / "src/runtime/host/include", folder / "retired");
    // nvcc pastes its arguments into shell commands, so the folders reach its preprocessor through the environment.
    std::vector<fs::path> folders = attempt.sources().code.include_folders;
    folders.push_back(assets_ / "include");
    for (const fs::path& include : folders) {
        if (contains(include.string(), ":"))
            fail("nvcc cannot take the include folder {}, as its name has a colon", shown_path(include));
    }
    const auto start = [&](bool with_lambdas) {
        Command command{arguments, {"LC_ALL=C", include_path(folders), "CPLUS_INCLUDE_PATH="}, folder.path()};
        if (with_lambdas) command.arguments.emplace_back("--extended-lambda");
        return run_unless(attempt.program.is_abandoned, std::move(command));
    };
    const bool has_lambdas = seems_to_have_device_lambdas(attempt.sources());
    Outcome outcome = start(has_lambdas);
    if (outcome.exit_code != 0 && !has_lambdas && contains(outcome.output, "extended-lambda")) outcome = start(true);
    const std::string own_headers = toolkit_.nvcc.parent_path() / "..";
    for (const fs::path& file : read_dependencies(folder / "unit.d", outcome.output)) {
        if (!file.string().starts_with(own_headers)) attempt.sources().on_dependency(file);
    }
    return outcome;
}

Output Nvcc::cubin(const std::string& unit, const Attempt& attempt, std::vector<std::string> options,
                   const std::string& note) const {
    const TemporaryFolder folder;
    write_file(folder / "unit.cu", unit);
    options.insert(options.end(), {"-cubin", "--keep", "--expt-relaxed-constexpr", "unit.cu", "-o", "unit.cubin"});
    if (attempt.program.is_part) options.emplace_back("-rdc=true");
    const Outcome outcome = run(std::move(options), attempt, folder);
    if (outcome.exit_code != 0) fail("{}{}", tidy_log(outcome.output), note.empty() ? "" : "\nnote: " + note);
    return {read_file(folder / "unit.cubin"), read_file(folder / "unit.ptx", std::size_t{1} << 30U), note, true};
}

Output Nvcc::object(const std::string& unit, const Attempt& attempt) const {
    const plugin::Code& code = attempt.sources().code;
    const TemporaryFolder folder;
    const std::string file = unit_file_name(attempt.dialect);
    write_file(folder / file, unit);
    std::vector<std::string> options{"-c",
                                     file,
                                     "-o",
                                     "unit.o",
                                     "-w",
                                     code.debug ? "-O0" : "-O2",
                                     target_option(architecture_, needs_ptx_),
                                     "-Xcompiler=" + join(object_options(attempt.dialect), ",")};
    if (attempt.dialect != Dialect::c) options.emplace_back("-std=c++20");
    if (attempt.dialect == Dialect::cuda)
        options.insert(options.end(), {"--expt-relaxed-constexpr", code.debug ? "-G" : "-lineinfo"});
    if (code.fast_math) options.emplace_back("--use_fast_math");
    if (attempt.is_relocatable) options.emplace_back("-rdc=true");
    const Outcome outcome = run(std::move(options), attempt, folder);
    if (outcome.exit_code == 0) return {.image = read_file(folder / "unit.o"), .has_dependencies = true};
    if (!attempt.is_relocatable &&
        (contains(outcome.output, "Unresolved extern") || contains(outcome.output, "requires separate compilation")))
        throw NeedsRelocation();
    fail("{}", tidy_log(outcome.output));
}

Outcome Nvcc::link(const Link& link) const {
    std::vector<std::string> arguments = start_of_command();
    // The runtime stays loaded, and a shared one is loaded only once, however often the plugin is.
    arguments.insert(arguments.end(),
                     {"-shared", "--cudart=shared", "-o", "library.so", target_option(architecture_, needs_ptx_),
                      "-Xcompiler=-fPIC", "-Xcompiler=@options"});
    if (!link.is_relocatable) arguments.emplace_back("--no-device-link");
    std::ranges::copy(link.inputs, std::back_inserter(arguments));
    std::vector<fs::path> folders = link.library_folders;
    std::ranges::copy(library_folders(toolkit_.nvcc.parent_path().parent_path()), std::back_inserter(folders));
    return run_unless(link.is_abandoned, {arguments, linker_environment(folders), link.folder});
}

}  // namespace easel::compile
