#include <algorithm>
#include <atomic>

#include "compile/cpp_compiler.h"
#include "compile/diagnostics.h"
#include "compile/dwarf.h"
#include "compile/expand.h"
#include "compile/generate.h"
#include "compile/nvcc.h"
#include "compile/nvrtc_preamble.h"
#include "compile/piece_linker.h"
#include "compile/ptx_debug.h"
#include "compile/ptx_pieces.h"
#include "core/process.h"
#include "core/text.h"

namespace easel::compile {
namespace {

using Strings = std::vector<std::string>;

/// Standard headers that device code includes out of habit. NVRTC has none, and gets src/runtime/cuda/standard.h.
constexpr std::array<std::string_view, 14> standard_headers{
    "math.h", "cmath",    "stdint.h", "cstdint",  "float.h",  "cfloat",  "stdio.h",
    "cstdio", "stdlib.h", "stddef.h", "limits.h", "assert.h", "cassert", "cuda_runtime.h"};

bool mentions(const Sources& sources, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(sources.files, [&](const SourceFile& file) {
        return std::ranges::any_of(words, [&](std::string_view word) { return contains(file.text, word); });
    });
}

/// Without textures and the runtime's types, NVRTC starts about 15 ms sooner. A wrong no only sends the file to nvcc.
bool may_need_runtime_types(const Sources& sources) {
    return mentions(sources, {"cuda", "CUtex", "CUsurf", "<cu", "<coop", "<thrust", "<mma"});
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

/// Most of the time of a compile goes to making the cubin from the PTX.
enum class Makes : std::uint8_t { ptx, cubin };

class CudaCompiler final : public CppCompiler {
public:
    CudaCompiler(int architecture, Toolkit toolkit)
        : CppCompiler("cuda/prelude.h"),
          toolkit_(std::move(toolkit)),
          architecture_(nvrtc_.nearest_architecture(architecture)),
          needs_ptx_(architecture_ != architecture),
          // Another toolkit's ptxas may not know this one's PTX.
          linker_(toolkit_.nvcc_is_from_another ? "" : toolkit_.nvcc.parent_path(), architecture_) {}

    [[nodiscard]] QuickTerms quick_terms() const override { return {.least_final_ms = 120, .slowdown = 70}; }

private:
    [[nodiscard]] std::string identity() const override {
        const auto installed =
            toolkit_.nvcc.empty() ? 0 : fs::last_write_time(toolkit_.nvcc).time_since_epoch().count();
        return fmt::format("nvrtc {} {} {} {} {} {}", nvrtc_.version().text(), toolkit_.nvrtc.string(),
                           toolkit_.nvcc.string(), installed, architecture_, needs_ptx_);
    }

    [[nodiscard]] Assembly read_assembly(std::string_view text) const override { return Assembly::from_ptx(text); }

    [[nodiscard]] Output compile(const std::string& unit, const Attempt& attempt) const override {
        if (attempt.purpose == Purpose::quick) return compile_quickly(unit, attempt);
        if (attempt.purpose == Purpose::object) return nvcc_.object(unit, attempt);
        Output output = attempt.route.nvcc ? nvcc_.cubin(unit, attempt, common_options(attempt, Makes::cubin),
                                                         why_nvcc(*attempt.route.nvrtc_error))
                                           : run_nvrtc(unit, attempt, needed_for(attempt));
        if (attempt.purpose == Purpose::signatures && output.image.empty()) {
            std::optional<std::string> image = debug_image_of(output.assembly);
            output.image = image ? std::move(*image) : run_nvrtc(unit, attempt, Makes::cubin).image;
        }
        if (needs_ptx_ && attempt.purpose == Purpose::run) output.image = output.assembly;
        return output;
    }

    /// NVRTC parses one program at a time, so a second compile would take as long again.
    [[nodiscard]] bool probes_in_quick_builds() const override { return !nvrtc_.has_macro_fault(); }

    /// With -G nothing is inlined, so an edit changes the PTX of few functions.
    [[nodiscard]] Output compile_quickly(const std::string& unit, const Attempt& attempt) const {
        if (attempt.route.nvcc || needs_ptx_ || !linker_.has_tools()) throw NoQuickBuild();
        Output output = run_nvrtc(unit, attempt, Makes::ptx);
        if (const auto image =
                attempt.on_signatures && !attempt.device_code ? debug_image_of(output.assembly) : std::nullopt)
            attempt.on_signatures({*image, output.assembly});
        std::vector<std::string> pieces = cut_ptx(output.assembly);
        if (pieces.empty()) throw NoQuickBuild();
        try {
            output.image = linker_.link(std::move(pieces), attempt.program.is_abandoned);
        } catch (const Error&) {
            throw NoQuickBuild();
        }
        return output;
    }

    void prepare(const std::string& unit, Attempt& attempt) const override {
        const auto precompile = [&] { return preambles_.precompile(recipe_for(unit, attempt, Makes::ptx)); };
        if (!recipe_for(unit, attempt, Makes::ptx).preamble.empty() && has_clash_of_integers(precompile())) {
            attempt.route.libcudacxx_integers = true;
            precompile();
        }
        if (attempt.purpose == Purpose::signatures || is_warm_.exchange(true)) return;
        std::ignore = nvrtc_.compile("__global__ void k(float* x) { *x = sinf(*x); }", {},
                                     {fmt::format("-arch=sm_{}", architecture_)});
        // The first edit then finds most of its pieces assembled.
        if (attempt.purpose == Purpose::quick) std::ignore = compile_quickly(unit, attempt);
    }

    [[nodiscard]] Makes needed_for(const Attempt& attempt) const {
        const bool is_checked = attempt.purpose == Purpose::signatures && nvrtc_.has_macro_fault();
        return attempt.purpose == Purpose::run || is_checked ? Makes::cubin : Makes::ptx;
    }

    /// For NVRTC and nvcc alike.
    [[nodiscard]] Strings common_options(const Attempt& attempt, Makes makes) const {
        const plugin::Code& code = attempt.sources().code;
        Strings options{"-std=c++20",
                        fmt::format("-arch={}_{}", makes == Makes::cubin ? "sm" : "compute", architecture_), "-w"};
        const bool debug = attempt.purpose == Purpose::signatures || attempt.purpose == Purpose::quick || code.debug;
        if (debug) options.emplace_back("-G");
        // 12.0 follows the lines of inlined calls in a circle until its stack runs out.
        if (!debug && nvrtc_.version() >= Nvrtc::Version{12, 1}) options.emplace_back("-lineinfo");
        if (code.fast_math) options.emplace_back("--use_fast_math");
        return options;
    }

    [[nodiscard]] std::vector<fs::path> include_folders(const Attempt& attempt) const {
        std::vector<fs::path> folders = attempt.sources().code.include_folders;
        folders.push_back(assets() / "include");
        return folders;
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

    [[nodiscard]] Preambles::Recipe recipe_for(const std::string& unit, const Attempt& attempt, Makes makes) const {
        const Sources& sources = attempt.sources();
        Strings options = common_options(attempt, makes);
        std::vector<fs::path> folders = include_folders(attempt);
        folders.insert(folders.end(), toolkit_.include_folders.begin(), toolkit_.include_folders.end());
        std::ranges::copy(environment_folders(), std::back_inserter(folders));
        for (const fs::path& folder : folders) options.push_back("-I" + folder.string());
        // Otherwise NVRTC takes a lambda inside a __host__ __device__ function for host code.
        options.emplace_back("-default-device");
        // Fast maths has sines without branches already. Those of cuda/sines.h would not do for nvcc's host code.
        if (has_pixel_kernel(unit) && attempt.purpose == Purpose::run && !sources.code.debug && !sources.code.fast_math)
            options.emplace_back("-DEASEL_PIXEL_LOOPS");
        if (nvrtc_.version() >= Nvrtc::Version{12, 4} && !may_need_runtime_types(sources))
            options.emplace_back("-minimal");
        // The driver's cache would only repeat ours, at the cost of its own locking and writing.
        if (nvrtc_.version() >= Nvrtc::Version{12, 9}) options.emplace_back("-no-cache");
        // cuRAND would have its functions inlined even with -G, and every edit would then assemble them again.
        if ((attempt.purpose == Purpose::signatures || attempt.purpose == Purpose::quick) &&
            mentions(sources, {"curand_kernel.h"}))
            options.emplace_back("-DQUALIFIERS=static inline __device__");
        if (sources.is_part) options.emplace_back("-rdc=true");
        if (attempt.route.libcudacxx_integers) options.emplace_back("-DEASEL_LIBCUDACXX_INTEGERS");
        return {nvrtc_.can_precompile() ? preamble_of(unit, sources, toolkit_) : "", headers_for(sources), options};
    }

    [[nodiscard]] Nvrtc::Result compile_unit(const std::string& unit, const Attempt& attempt,
                                             const Preambles::Recipe& recipe) const {
        const IsAbandoned& is_abandoned = attempt.program.is_abandoned;
        if (!recipe.preamble.empty()) {
            // The user's files include the preamble's headers a second time, to no effect.
            const std::string_view code = std::string_view(unit).substr(start_of_files(unit, attempt.sources()));
            std::optional<Nvrtc::Result> result = preambles_.compile(recipe, code, is_abandoned);
            // Any other error might come from the preamble.
            if (result && (result->succeeded || is_syntax_error(result->log) ||
                           (has_clash_of_integers(result->log) && !attempt.route.libcudacxx_integers)))
                return std::move(*result);
        }
        return nvrtc_.compile(unit, recipe.headers, recipe.options, is_abandoned);
    }

    [[nodiscard]] Output run_nvrtc(const std::string& unit, const Attempt& attempt, Makes makes) const {
        const Preambles::Recipe recipe = recipe_for(unit, attempt, makes);
        Nvrtc::Result result;
        if (attempt.route.expanded_macros) {
            if (const auto expanded = expand_for_nvrtc(unit, recipe.headers, recipe.options, nvrtc_.version()))
                result = nvrtc_.compile(*expanded, {}, recipe.options);
            // Errors in the expanded text would only hide the fault that it was meant to get around.
            if (!result.succeeded) throw NvrtcError(*attempt.route.nvrtc_error);
        } else {
            result = compile_unit(unit, attempt, recipe);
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

    [[nodiscard]] bool is_for_cpu() const override { return false; }

    [[nodiscard]] Strings object_headers(const Attempt& attempt) const override {
        if (attempt.dialect == Dialect::cuda) return {"cuda/host_kernels.h"};
        if (attempt.dialect != Dialect::cpp) return {};
        return mentions(attempt.sources(), {"cuda"}) ? Strings{"host/call.h", "cuda/dropped.h"}
                                                     : Strings{"host/call.h"};
    }

    [[nodiscard]] Outcome run_linker(const Link& link) const override { return nvcc_.link(link); }

    Toolkit toolkit_;
    Nvrtc nvrtc_{toolkit_};
    int architecture_;
    /// For a GPU newer than the toolkit, the driver compiles PTX.
    bool needs_ptx_;
    PieceLinker linker_;
    Nvcc nvcc_{toolkit_, architecture_, needs_ptx_, assets()};
    Preambles preambles_{nvrtc_};
    mutable std::atomic<bool> is_warm_ = false;
};

}  // namespace

std::unique_ptr<Compiler> make_cuda_compiler(int architecture, Toolkit toolkit) {
    return std::make_unique<CudaCompiler>(architecture, std::move(toolkit));
}

}  // namespace easel::compile
