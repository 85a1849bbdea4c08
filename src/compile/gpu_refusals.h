#pragma once

#include "compile/assembly.h"

namespace easel::compile {

/// Warnings about what `function`, or what it calls, does that the CPU back end runs and CUDA will not compile. Each
/// gives the cure. `symbol` is the function's; there are none for PTX.
[[nodiscard]] std::vector<std::string> gpu_refusals(const Assembly& assembly, std::string_view symbol,
                                                    const plugin::Function& function);

}  // namespace easel::compile
