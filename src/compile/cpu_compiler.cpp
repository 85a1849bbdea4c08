#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "compile/cpp_compiler.h"
#include "compile/cpu_headers.h"
#include "compile/cpu_rewrite.h"
#include "compile/dependencies.h"
#include "compile/diagnostics.h"
#include "compile/gcc_preludes.h"
#include "compile/generate.h"
#include "core/option_names.h"
#include "core/process.h"
#include "core/text.h"

namespace easel::compile {
namespace {

using Strings = std::vector<std::string>;

std::string processor_features() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
        if (line.starts_with("flags") || line.starts_with("Features")) return line;
    }
    return "";
}

std::string find_gcc() {
    const std::string name = gcc_name();
    const std::string program = find_program(name);
    if (program.empty()) fail("the CPU back end needs {}; install g++, or set EASEL_CXX to a GCC 11 or later", name);
    return fs::absolute(program);
}

std::string identity_of(const std::string& gcc, const std::string& features) {
    return fmt::format("{} {} {}", fs::canonical(gcc).string(), fs::last_write_time(gcc).time_since_epoch().count(),
                       features);
}

/// Whether a compile with a precompiled prelude could have failed in other words without it.
bool may_involve_prelude(const std::string& message) {
    return error_lines(message).empty() ||
           std::ranges::any_of(std::array{"internal compiler error", "precompiled", "PCH", "src/runtime/", "/include/"},
                               [&](const char* words) { return contains(message, words); });
}

class CpuCompiler final : public CppCompiler {
public:
    CpuCompiler() : CppCompiler("cpu/prelude.h") {}

    [[nodiscard]] QuickTerms quick_terms() const override { return {.least_final_ms = 250, .slowdown = 6}; }

private:
    [[nodiscard]] std::string identity() const override {
        return identity_of(program_, features_) + toolkit_headers_[0].string();
    }

    [[nodiscard]] bool is_for_cpu() const override { return true; }

    [[nodiscard]] Strings object_headers(const Attempt& attempt) const override {
        if (attempt.dialect == Dialect::cuda) return {"cpu/host/kernels.h"};
        return attempt.dialect == Dialect::cpp ? Strings{"host/call.h"} : Strings{};
    }

    [[nodiscard]] std::vector<fs::path> runtime_sources() const override {
        return {assets() / "src/runtime/cpu/host/runtime.cpp"};
    }

    [[nodiscard]] Outcome run_linker(const Link& link) const override {
        Strings arguments{program_, "-shared", "-o", "library.so", "@options"};
        std::ranges::copy(link.inputs, std::back_inserter(arguments));
        return run_unless(link.is_abandoned, {arguments, linker_environment(link.library_folders), link.folder});
    }

    [[nodiscard]] Assembly read_assembly(std::string_view text) const override { return Assembly::from_gcc(text); }

    void prepare(const std::string& unit, Attempt& attempt) const override {
        preludes_.precompile(options_for(unit, attempt), attempt.program.is_abandoned);
    }

    [[nodiscard]] Output compile(const std::string& unit, const Attempt& attempt) const override {
        const TemporaryFolder folder;
        if (attempt.dialect != Dialect::cuda) return run_gcc(folder, unit, attempt, {});
        std::vector<fs::path> includes = environment_folders();
        std::ranges::copy(attempt.sources().code.include_folders, std::back_inserter(includes));
        const Strings precompiled =
            preludes_.offer(options_for(unit, attempt), folder.path(), includes, attempt.program.is_abandoned);
        try {
            return run_gcc(folder, unit, attempt, precompiled);
        } catch (const Error& error) {
            if (precompiled.empty() || !may_involve_prelude(error.what())) throw;
        }
        return run_gcc(TemporaryFolder(), unit, attempt, {});
    }

    [[nodiscard]] Output run_gcc(const TemporaryFolder& folder, const std::string& unit, const Attempt& attempt,
                                 const Strings& precompiled) const {
        const plugin::Code& code = attempt.sources().code;
        const Strings options = options_for(unit, attempt);
        const auto invoke = [&](Strings arguments, const Strings& more) {
            const IsAbandoned& is_abandoned = attempt.program.is_abandoned;
            arguments.insert(arguments.begin(), program_);
            arguments.insert(arguments.end(), more.begin(), more.end());
            if (is_abandoned) std::ranges::copy(options_to_end_with_gcc(), std::back_inserter(arguments));
            return run_unless(is_abandoned,
                              {arguments, {"LC_ALL=C", include_path({}), "CPLUS_INCLUDE_PATH="}, folder.path()});
        };

        const fs::path runtime = assets() / "src/runtime";
        const bool has_libraries = write_cpu_headers(folder / "cuda", attempt.sources(), runtime / "cpu");
        const bool is_c = attempt.dialect == Dialect::c;
        const std::string source = is_c ? "unit.c" : "unit.cpp";
        const std::string expanded = is_c ? "unit.i" : "unit.ii";
        write_file(folder / source, unit);
        Strings preprocess{"-E", source, "-o", expanded, "-I", "cuda", "-I", runtime / "cpu/include"};
        if (attempt.program.is_part)
            preprocess.insert(preprocess.end(),
                              {"-I", runtime / "cpu/host/include", "-idirafter", runtime / "host/include"});
        for (const fs::path& include : code.include_folders) preprocess.insert(preprocess.end(), {"-I", include});
        for (const fs::path& include : has_libraries ? toolkit_headers_ : std::vector<fs::path>())
            preprocess.insert(preprocess.end(), {"-idirafter", include});
        preprocess.insert(preprocess.end(), {"-I", assets() / "include", "-MMD", "-MF", "unit.d"});
        preprocess.insert(preprocess.end(), precompiled.begin(), precompiled.end());
        const Outcome outcome = invoke(options, preprocess);
        for (const fs::path& file : read_dependencies(folder / "unit.d", outcome.output))
            attempt.sources().on_dependency(file);
        check(outcome);
        const std::string preprocessed = read_file(folder / expanded);
        refuse_toolkit_headers(preprocessed);
        if (attempt.dialect == Dialect::cuda)
            write_file(folder / expanded, rewrite_for_cpu(preprocessed, host_code_of(attempt)));

        if (attempt.purpose == Purpose::object) {
            check(invoke(options, {"-c", expanded, "-o", "unit.o"}));
            return {.image = read_file(folder / "unit.o"), .has_dependencies = true};
        }
        if (attempt.purpose != Purpose::signatures) {
            // Host code that no kernel reaches is dropped, with its calls to a CUDA runtime that is not there.
            check(invoke(options, {"-shared", "-Wl,--gc-sections", "-Wl,--no-undefined", "unit.ii", "-o", "unit.so"}));
            return {.image = read_file(folder / "unit.so"), .has_dependencies = true};
        }
        check(invoke(options, {"-S", "unit.ii", "-o", "unit.s"}));
        check(invoke({}, {"-shared", "-nodefaultlibs", "unit.s", "-o", "unit.so"}));
        return {
            .image = read_file(folder / "unit.so"), .assembly = read_file(folder / "unit.s"), .has_dependencies = true};
    }

    static Strings options_for(const std::string& unit, const Attempt& attempt) {
        const plugin::Code& code = attempt.sources().code;
        Strings options{
            "-std=gnu++20",    "-fPIC",         "-w", "-fpermissive", "-fno-strict-aliasing", "-fno-math-errno",
            "-fno-gnu-unique", "-fmax-errors=8"};
        if (attempt.program.is_part) options.emplace_back("-DEASEL_HOST_CODE");
        if (attempt.purpose == Purpose::object) return options_for_object(std::move(options), attempt);
        std::ranges::copy(forgiving_options(), std::back_inserter(options));
        if (attempt.purpose == Purpose::signatures) {
            options.insert(options.end(), {"-O1", "-g", "-DEASEL_SIGNATURES"});
            return options;
        }
        options.insert(options.end(), {"-fvisibility=hidden", "-ffunction-sections", "-fdata-sections"});
        if (attempt.purpose == Purpose::quick) {
            options.insert(options.end(),
                           {"-O1", "-g1", "-march=native", "-fno-trapping-math", "-fwhole-program", "-DEASEL_QUICK"});
            return options;
        }
        std::ranges::copy(run_options(code), std::back_inserter(options));
        if (has_pixel_kernel(unit) && !code.debug) options.emplace_back("-DEASEL_PIXEL_LOOPS");
        return options;
    }

    static Strings options_for_object(Strings options, const Attempt& attempt) {
        const plugin::Code& code = attempt.sources().code;
        if (attempt.dialect == Dialect::c) options = {"-xc", "-w"};
        std::ranges::copy(attempt.dialect == Dialect::cuda ? run_options(code) : Strings{code.debug ? "-O0" : "-O2"},
                          std::back_inserter(options));
        std::erase_if(options,
                      [](const std::string& option) { return option == "-fwhole-program" || option == "-g1"; });
        std::ranges::copy(object_options(attempt.dialect), std::back_inserter(options));
        return options;
    }

    static HostCode host_code_of(const Attempt& attempt) {
        if (attempt.purpose != Purpose::object) return HostCode::never_runs;
        return attempt.is_relocatable ? HostCode::runs_and_shares_variables : HostCode::runs;
    }

    static Strings run_options(const plugin::Code& code) {
        if (code.debug) {
            // The sanitizer's hooks are the runtime's own, so that no library has to be preloaded.
            return {"-O0",
                    "-g",
                    "-DEASEL_DEBUG",
                    "-fsanitize=kernel-address,bounds",
                    "--param=asan-instrumentation-with-call-threshold=0",
                    "--param=asan-stack=0",
                    "--param=asan-globals=0"};
        }
        // To save time, a function that was inlined is not compiled again by itself, and a loop has one vector form.
        Strings options{
            "-O3", "-g1", "-march=native", "-fno-trapping-math", "-fwhole-program", "--param=vect-epilogues-nomask=0"};
#ifdef __x86_64__
        options.emplace_back("-mprefer-vector-width=512");
#endif
        if (code.fast_math)
            options.insert(options.end(), {"-fassociative-math", "-freciprocal-math", "-fno-signed-zeros"});
        return options;
    }

    void check(const Outcome& outcome) const {
        if (outcome.exit_code == 0) return;
        const std::string log = tidy_log(outcome.output);
        const std::string why = cpu_limitation(log);
        fail("{}{}", log.empty() ? fmt::format("{} ended with code {}", program_, outcome.exit_code) : log,
             why.empty() ? ""
                         : fmt::format("\nThis is the CPU back end: {}. Use {} on an NVIDIA GPU.", why,
                                       option_text(Option::backend, "cuda")));
    }

    std::string program_ = find_gcc();
    std::vector<fs::path> toolkit_headers_ = find_toolkit().include_folders;
    std::string features_ = processor_features();
    GccPreludes preludes_{program_, identity_of(program_, features_), runtime_header()};
};

}  // namespace

std::string gcc_name() {
    const char* chosen = std::getenv("EASEL_CXX");
    return chosen != nullptr ? chosen : "g++";
}

std::unique_ptr<Compiler> make_cpu_compiler() { return std::make_unique<CpuCompiler>(); }

}  // namespace easel::compile
