#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "compile/cpp_compiler.h"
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

/// The toolkit headers whose contents the CPU runtime already has.
constexpr std::array<std::string_view, 15> covered_headers{"cuda.h",
                                                           "cuda_runtime.h",
                                                           "cuda_runtime_api.h",
                                                           "device_launch_parameters.h",
                                                           "device_functions.h",
                                                           "vector_types.h",
                                                           "vector_functions.h",
                                                           "builtin_types.h",
                                                           "driver_types.h",
                                                           "texture_types.h",
                                                           "surface_types.h",
                                                           "surface_functions.h",
                                                           "texture_fetch_functions.h",
                                                           "math_functions.h",
                                                           "device_atomic_functions.h"};

std::string processor_features() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
        if (line.starts_with("flags") || line.starts_with("Features")) return line;
    }
    return "";
}

/// Says so when an error comes from something that only a GPU has.
std::string limitation(const std::string& log) {
    for (const std::string& line : error_lines(log)) {
        for (const char* header :
             {"curand", "cub/", "thrust/", "cuda/", "mma.h", "cublas", "cufft", "cuda_", "cooperative_groups/"}) {
            if (contains(line, "No such file") && contains(line, fmt::format("error: {}", header)))
                return "it has none of the toolkit's libraries";
        }
        if (contains(line, "in 'asm'") || contains(line, "'asm':") || contains(line, "'asm' operand"))
            return "it cannot run inline PTX";
        if (contains(line, "was not declared") && (contains(line, "error: '__") || contains(line, "error: 'tex") ||
                                                   contains(line, "error: 'surf") || contains(line, "error: 'cuda"))) {
            return "if that name is CUDA's, it lacks it";
        }
    }
    return contains(log, "Assembler messages") ? "it cannot run inline PTX" : "";
}

/// The preprocessor marks the start of a header with `# 1 "FILE" 1`, and the return with `# NEXT_LINE "FILE" 2`.
std::string place_of_include(std::span<const std::string_view> from_start) {
    int depth = 0;
    for (const std::string_view line : from_start) {
        if (!line.starts_with("# ")) continue;
        const std::size_t open = line.find('"');
        const std::size_t close = line.rfind('"');
        if (open == close) continue;
        depth += static_cast<int>(line.substr(close).starts_with("\" 1")) -
                 static_cast<int>(line.substr(close).starts_with("\" 2"));
        if (depth == 0) {
            return fmt::format("{}:{}", shown_path(line.substr(open + 1, close - open - 1)),
                               parse_number(trim(line.substr(2, open - 2))).value_or(1) - 1);
        }
    }
    return "the plugin";
}

/// Where the toolkit is on the compiler's own path, its headers are found, and then clash with the runtime's.
void refuse_toolkit_headers(std::string_view preprocessed) {
    const std::vector<std::string_view> lines = split(preprocessed, '\n');
    for (auto at = lines.begin(); at != lines.end(); ++at) {
        const std::string_view line = *at;
        if (!line.starts_with("# 1 \"/")) continue;
        const fs::path header = line.substr(5, line.rfind('"') - 5);
        const fs::path folder = header.parent_path();
        const auto is_toolkits = [](const fs::path& includes) { return fs::exists(includes / "cuda_runtime_api.h"); };
        const bool named_as_cuda = header.filename().string().starts_with("cu") || header.filename() == "mma.h";
        // Before CUDA 13, CUB and Thrust are not under cccl/.
        const bool is_library = folder.filename() == "cub" || folder.filename() == "thrust";
        if (contains(folder.string(), "/cccl/") || (named_as_cuda && is_toolkits(folder)) ||
            (is_library && is_toolkits(folder.parent_path()))) {
            fail(
                "{}: error: {} is one of the CUDA Toolkit's headers, which the CPU back end cannot run; use {} on an "
                "NVIDIA GPU",
                place_of_include({at, lines.end()}),
                (is_library ? folder.filename() / header.filename() : header.filename()).string(),
                option_text(Option::backend, "cuda"));
        }
    }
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
    [[nodiscard]] std::string identity() const override { return identity_of(program_, features_); }

    [[nodiscard]] Assembly read_assembly(std::string_view text) const override { return Assembly::from_gcc(text); }

    void prepare(const std::string& unit, Attempt& attempt) const override {
        preludes_.precompile(options_for(unit, attempt), attempt.program.is_abandoned);
    }

    [[nodiscard]] Output compile(const std::string& unit, const Attempt& attempt) const override {
        const TemporaryFolder folder;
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

        fs::create_directory(folder / "cuda");
        for (const std::string_view header : covered_headers) write_file(folder / "cuda" / header, "");
        write_file(folder / "unit.cpp", unit);
        Strings preprocess{"-E", "unit.cpp", "-o", "unit.ii", "-I", "cuda", "-I", assets() / "src/runtime/cpu/include"};
        for (const fs::path& include : code.include_folders) preprocess.insert(preprocess.end(), {"-I", include});
        preprocess.insert(preprocess.end(), {"-I", assets() / "include", "-MMD", "-MF", "unit.d"});
        preprocess.insert(preprocess.end(), precompiled.begin(), precompiled.end());
        const Outcome outcome = invoke(options, preprocess);
        for (const fs::path& file : read_dependencies(folder / "unit.d", outcome.output))
            attempt.sources().on_dependency(file);
        check(outcome);
        const std::string preprocessed = read_file(folder / "unit.ii");
        refuse_toolkit_headers(preprocessed);
        write_file(folder / "unit.ii", rewrite_for_cpu(preprocessed));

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

    static Strings run_options(const plugin::Code& code) {
        if (code.debug) {
            // The sanitizer's hooks are the runtime's own, so that no library has to be preloaded.
            return {"-O0",
                    "-g",
                    "-DEASEL_DEBUG",
                    "-fsanitize=kernel-address,bounds",
                    "-fsanitize-undefined-trap-on-error",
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
        const std::string why = limitation(log);
        fail("{}{}", log.empty() ? fmt::format("{} ended with code {}", program_, outcome.exit_code) : log,
             why.empty() ? ""
                         : fmt::format("\nThis is the CPU back end: {}. Use {} on an NVIDIA GPU.", why,
                                       option_text(Option::backend, "cuda")));
    }

    std::string program_ = find_gcc();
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
