#include <algorithm>

#include "compile/cpp_compiler.h"
#include "compile/dependencies.h"
#include "compile/diagnostics.h"
#include "compile/dwarf.h"
#include "compile/expand.h"
#include "compile/generate.h"
#include "compile/nvrtc.h"
#include "core/process.h"
#include "core/text.h"

namespace easel::compile {
namespace {

using Strings = std::vector<std::string>;

/// Standard headers that device code includes out of habit. NVRTC has none, and gets src/runtime/cuda/standard.h.
constexpr std::array<std::string_view, 14> standard_headers{
    "math.h", "cmath",    "stdint.h", "cstdint",  "float.h",  "cfloat",  "stdio.h",
    "cstdio", "stdlib.h", "stddef.h", "limits.h", "assert.h", "cassert", "cuda_runtime.h"};

/// Old code includes these. What they declared is built in, and one toolkit or another lacks them.
constexpr std::array<std::string_view, 4> retired_headers{"surface_functions.h", "texture_fetch_functions.h",
                                                          "device_functions.h", "math_functions.h"};

/// Without textures and the runtime's types, NVRTC starts about 15 ms sooner. A wrong no only sends the file to nvcc.
bool may_need_runtime_types(const Sources& sources) {
    return std::ranges::any_of(sources.files, [](const SourceFile& file) {
        return std::ranges::any_of(std::array{"cuda", "CUtex", "CUsurf", "<cu", "<coop", "<thrust", "<mma"},
                                   [&](const char* word) { return contains(file.text, word); });
    });
}

/// Whether a kernel, or a function that the attempt names, has arguments that the debug information leaves out.
bool lost_arguments(const Nvrtc::Result& result, const Attempt& attempt) {
    const Assembly assembly = Assembly::from_ptx(result.ptx);
    std::set<std::string> named;
    for (std::size_t i = 0; i < attempt.names.size(); ++i) named.insert(assembly.pointee_of(named_pointer(i)));
    const DebugInfo info = read_debug_info(result.cubin, [&](const std::string& symbol) {
        return assembly.is_ptx_kernel(symbol) || named.contains(symbol);
    });
    return std::ranges::any_of(info.functions, [&](const auto& function) {
        return function.second.arguments.size() < assembly.parameter_sizes(function.first).size();
    });
}

class CudaCompiler final : public CppCompiler {
public:
    CudaCompiler(int architecture, Toolkit toolkit)
        : CppCompiler("cuda/prelude.h"),
          toolkit_(std::move(toolkit)),
          architecture_(nvrtc_.nearest_architecture(architecture)),
          needs_ptx_(architecture_ != architecture) {}

    void warm_up() const noexcept override {
        try {
            std::ignore = nvrtc_.compile("__global__ void k(float* x) { *x = sinf(*x); }", {},
                                         {fmt::format("-arch=sm_{}", architecture_)});
        } catch (const Error&) {
            // The next real compile will say what is wrong.
            return;
        }
    }

private:
    [[nodiscard]] std::string identity() const override {
        const auto installed =
            toolkit_.nvcc.empty() ? 0 : fs::last_write_time(toolkit_.nvcc).time_since_epoch().count();
        return fmt::format("nvrtc {} {} {} {} {} {}", nvrtc_.version().text(), toolkit_.nvrtc.string(),
                           toolkit_.nvcc.string(), installed, architecture_, needs_ptx_);
    }

    [[nodiscard]] Assembly read_assembly(std::string_view text) const override { return Assembly::from_ptx(text); }

    [[nodiscard]] Output compile(const std::string& unit, const Attempt& attempt) const override {
        const Sources& sources = attempt.sources();
        Strings options{"-std=c++20", fmt::format("-arch=sm_{}", architecture_), "-w"};
        const bool debug = attempt.purpose == Purpose::signatures || sources.code.debug;
        if (debug) options.emplace_back("-G");
        // 12.0 follows the lines of inlined calls in a circle until its stack runs out.
        if (!debug && nvrtc_.version() >= Nvrtc::Version{12, 1}) options.emplace_back("-lineinfo");
        if (sources.code.fast_math) options.emplace_back("--use_fast_math");
        std::vector<fs::path> folders = sources.code.include_folders;
        folders.push_back(assets() / "include");

        Output output =
            attempt.route.nvcc ? run_nvcc(unit, attempt, options, folders) : run_nvrtc(unit, attempt, options, folders);
        if (needs_ptx_ && attempt.purpose == Purpose::run) output.image = output.assembly;
        return output;
    }

    [[nodiscard]] std::vector<Nvrtc::Header> headers_for(const Sources& sources) const {
        std::vector<Nvrtc::Header> headers;
        headers.reserve(standard_headers.size() + retired_headers.size());
        for (const std::string_view name : standard_headers) {
            headers.push_back({std::string(name),
                               fmt::format("#include \"{}\"\n", (assets() / "src/runtime/cuda/standard.h").string())});
        }
        for (const std::string_view name : retired_headers) headers.push_back({std::string(name), "\n"});
        for (const SourceFile& file : sources.files) {
            std::erase_if(headers, [&](const Nvrtc::Header& header) {
                return std::ranges::count(file.spellings, header.name) > 0;
            });
        }
        // NVRTC stumbles over a byte order mark. It gets the main files without theirs; a header with one goes to nvcc.
        for (const SourceFile& file : sources.files) {
            if (without_bom(file.text).size() == file.text.size() ||
                std::ranges::count(sources.code.files, file.path) == 0)
                continue;
            headers.push_back({file.path, std::string(without_bom(file.text))});
        }
        return headers;
    }

    [[nodiscard]] Output run_nvrtc(const std::string& unit, const Attempt& attempt, Strings options,
                                   std::vector<fs::path> folders) const {
        const Sources& sources = attempt.sources();
        const std::vector<Nvrtc::Header> headers = headers_for(sources);
        folders.insert(folders.end(), toolkit_.include_folders.begin(), toolkit_.include_folders.end());
        std::ranges::copy(environment_folders(), std::back_inserter(folders));
        for (const fs::path& folder : folders) options.push_back("-I" + folder.string());
        // Otherwise NVRTC takes a lambda inside a __host__ __device__ function for host code.
        options.emplace_back("-default-device");
        // Fast maths has sines without branches already. Those of cuda/sines.h would not do for nvcc's host code.
        if (has_pixel_kernel(unit) && !sources.code.debug && !sources.code.fast_math)
            options.emplace_back("-DEASEL_PIXEL_LOOPS");
        if (nvrtc_.version() >= Nvrtc::Version{12, 4} && !may_need_runtime_types(sources))
            options.emplace_back("-minimal");
        // The driver's cache would only repeat ours, at the cost of its own locking and writing.
        if (nvrtc_.version() >= Nvrtc::Version{12, 9}) options.emplace_back("-no-cache");
        if (attempt.route.libcudacxx_integers) options.emplace_back("-DEASEL_LIBCUDACXX_INTEGERS");

        Nvrtc::Result result;
        if (attempt.route.expanded_macros) {
            if (const auto expanded = expand_for_nvrtc(unit, headers, options, nvrtc_.version()))
                result = nvrtc_.compile(*expanded, {}, options);
            // Errors in the expanded text would only hide the fault that it was meant to get around.
            if (!result.succeeded) throw NvrtcError(*attempt.route.nvrtc_error);
        } else {
            result = nvrtc_.compile(unit, headers, options);
            if (result.succeeded && attempt.purpose == Purpose::signatures && nvrtc_.has_macro_fault() &&
                lost_arguments(result, attempt))
                result = {.broke_on_macros = true};
            if (!result.succeeded) throw error_for(result);
        }
        return {std::move(result.cubin), std::move(result.ptx)};
    }

    [[nodiscard]] NvrtcError error_for(const Nvrtc::Result& result) const {
        std::string message = tidy_log(result.log);
        if (toolkit_.nvcc.empty() && !is_syntax_error(result.log)) {
            message =
                result.broke_on_macros
                    ? fmt::format(
                          "NVRTC {} loses the debug information of a function that a macro defines. Write the function "
                          "out, "
                          "install g++ or nvcc, or use CUDA 12.8 or later",
                          nvrtc_.version().text())
                    : message +
                          "\nA file with host code needs nvcc, which was not found; set CUDA_HOME to the toolkit.";
        }
        NvrtcError error(message);
        error.log = result.log;
        error.broke_on_macros = result.broke_on_macros;
        error.has_nvcc = !toolkit_.nvcc.empty();
        return error;
    }

    /// For the user, whether nvcc succeeds or not.
    [[nodiscard]] std::string why_nvcc(const NvrtcError& error) const {
        if (!toolkit_.nvcc_is_from_another) return "";
        const Strings errors = error_lines(error.what());
        return fmt::format("the file went to {}, of another toolkit, as NVRTC {} could not compile it{}",
                           toolkit_.nvcc.string(), nvrtc_.version().text(), errors.empty() ? "" : ": " + errors[0]);
    }

    [[nodiscard]] Output run_nvcc(const std::string& unit, const Attempt& attempt, Strings arguments,
                                  const std::vector<fs::path>& folders) const {
        const std::string note = why_nvcc(*attempt.route.nvrtc_error);
        const TemporaryFolder folder;
        write_file(folder / "unit.cu", unit);
        arguments.insert(arguments.begin(), toolkit_.nvcc);
        arguments.insert(arguments.end(), {"-cubin", "--keep", "--expt-relaxed-constexpr", "--extended-lambda",
                                           "unit.cu", "-o", "unit.cubin"});
        // nvcc's own -MMD would run the preprocessor a second time.
        arguments.emplace_back("-Xcompiler=-MMD,-MF,unit.d,-idirafter,retired");
        fs::create_directory(folder / "retired");
        for (const std::string_view name : retired_headers) write_file(folder / "retired" / name, "");
        if (!toolkit_.host_compiler.empty()) arguments.insert(arguments.end(), {"-ccbin", toolkit_.host_compiler});
        // nvcc pastes its arguments into shell commands, so the folders reach its preprocessor through the environment.
        for (const fs::path& include : folders) {
            if (contains(include.string(), ":"))
                fail("nvcc cannot take the include folder {}, as its name has a colon", shown_path(include));
        }
        const Outcome outcome =
            run({arguments, {"LC_ALL=C", include_path(folders), "CPLUS_INCLUDE_PATH="}, folder.path()});
        const std::string own_headers = toolkit_.nvcc.parent_path() / "..";
        for (const fs::path& file : read_dependencies(folder / "unit.d", outcome.output)) {
            if (!file.string().starts_with(own_headers)) attempt.sources().on_dependency(file);
        }
        if (outcome.exit_code != 0) fail("{}{}", tidy_log(outcome.output), note.empty() ? "" : "\nnote: " + note);
        return {read_file(folder / "unit.cubin"), read_file(folder / "unit.ptx", std::size_t{1} << 30U), note, true};
    }

    Toolkit toolkit_;
    Nvrtc nvrtc_{toolkit_};
    int architecture_;
    /// For a GPU newer than the toolkit, the driver compiles PTX.
    bool needs_ptx_;
};

}  // namespace

std::unique_ptr<Compiler> make_cuda_compiler(int architecture, Toolkit toolkit) {
    return std::make_unique<CudaCompiler>(architecture, std::move(toolkit));
}

}  // namespace easel::compile
