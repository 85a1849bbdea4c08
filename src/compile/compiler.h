#pragma once

#include <memory>

#include "compile/sources.h"
#include "compile/toolkit.h"
#include "plugin/plan.h"

namespace easel::compile {

/// Memory of the code's own that outlives a launch.
struct StaticVariable {
    std::string name;  ///< As the source has it.
    std::string symbol;
    // These are for a shared library.
    std::size_t offset = 0;
    std::size_t size_bytes = 0;
};

/// Code that a back end can load.
struct Binary {
    std::string image;
    /// The symbols of Exports::entries and Exports::constants.
    std::vector<std::string> entries;
    std::vector<std::string> constants;
    /// For CUDA, each entry's parameter sizes as compiled.
    std::vector<std::vector<std::size_t>> argument_sizes;
    /// For CUDA, the most threads in a block that each entry's `__launch_bounds__` allows.
    std::vector<std::optional<unsigned>> launch_bounds;
    /// And the blocks that it wants room for on one multiprocessor.
    std::vector<std::optional<unsigned>> resident_blocks;
    /// It is a shared library that has the plugin's host code, on CUDA too. The sizes are then in the library.
    bool has_host_code = false;
    bool was_cached = false;
    std::vector<StaticVariable> variables;
};

/// What decides whether a quick build gets a picture out sooner.
struct QuickTerms {
    double least_final_ms = 0;  ///< It gains nothing on a final build that takes less.
    double slowdown = 1;        ///< How many times as long its frames may take.
};

/// Asks a quick build to leave the signatures in the cache, where that saves a compile.
struct Probe {
    /// As for read_signatures. The exports must have been planned with the same.
    std::vector<std::string> names;
    /// Called when read_signatures has nothing to gain by waiting. That may be never, or more than once.
    std::function<void()> on_done = [] {};
};

/// One back end's compiler. Calls block, may run on several threads at once, and throw Error with the compiler's
/// messages, each as `file:line: error: text`. They throw Abandoned as the sources ask.
class Compiler {
public:
    Compiler() = default;
    Compiler(const Compiler&) = delete;
    Compiler& operator=(const Compiler&) = delete;
    virtual ~Compiler() = default;

    /// Describes the code's calls; and, unless there are only calls, the kernels and those of `names` that exist.
    [[nodiscard]] virtual plugin::Signatures read_signatures(const Sources& sources,
                                                             const std::vector<std::string>& names) const = 0;
    [[nodiscard]] virtual Binary build(const Sources& sources, const plugin::Exports& exports) const = 0;

    /// A build that is ready sooner than `build`'s and runs slower, with the same results but for rounding. Nothing if
    /// there can be none, if it fails, or if `build` has its result in the cache. It throws no Error.
    [[nodiscard]] virtual std::optional<Binary> build_quickly(const Sources& /*sources*/,
                                                              const plugin::Exports& /*exports*/,
                                                              const Probe& /*probe*/) const {
        return std::nullopt;
    }
    [[nodiscard]] virtual QuickTerms quick_terms() const { return {}; }
    /// Pays now for whatever would slow the compiles of the next edit to this code. A second call costs little.
    virtual void warm_up(const Sources& /*sources*/, const plugin::Exports& /*exports*/) const noexcept {}
};

/// g++, or the GCC that $EASEL_CXX names.
[[nodiscard]] std::string gcc_name();

/// That GCC, making shared libraries. Throws Error if there is none.
[[nodiscard]] std::unique_ptr<Compiler> make_cpu_compiler();

/// NVRTC, and nvcc for what NVRTC refuses, for a GPU such as 90 (compute capability 9.0). Needs no GPU.
/// Throws Error if there is no toolkit.
[[nodiscard]] std::unique_ptr<Compiler> make_cuda_compiler(int architecture, Toolkit toolkit = find_toolkit());

}  // namespace easel::compile
