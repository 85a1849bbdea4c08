#pragma once

#include <memory>

#include "compile/sources.h"
#include "compile/toolkit.h"
#include "plugin/plan.h"

namespace easel::compile {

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
};

/// One back end's compiler. Calls block, may run on several threads at once, and throw Error with the compiler's
/// messages, each as `file:line: error: text`.
class Compiler {
public:
    Compiler() = default;
    Compiler(const Compiler&) = delete;
    Compiler& operator=(const Compiler&) = delete;
    virtual ~Compiler() = default;

    /// Describes the kernels, and those of `names` that exist.
    [[nodiscard]] virtual plugin::Signatures read_signatures(const Sources& sources,
                                                             const std::vector<std::string>& names) const = 0;
    [[nodiscard]] virtual Binary build(const Sources& sources, const plugin::Exports& exports) const = 0;
    /// Pays now for whatever makes the first compile of a process slower than the rest.
    virtual void warm_up() const noexcept {}
};

/// g++, or the GCC that $EASEL_CXX names.
[[nodiscard]] std::string gcc_name();

/// That GCC, making shared libraries. Throws Error if there is none.
[[nodiscard]] std::unique_ptr<Compiler> make_cpu_compiler();

/// NVRTC, and nvcc for what NVRTC refuses, for a GPU such as 90 (compute capability 9.0). Needs no GPU.
/// Throws Error if there is no toolkit.
[[nodiscard]] std::unique_ptr<Compiler> make_cuda_compiler(int architecture, Toolkit toolkit = find_toolkit());

}  // namespace easel::compile
