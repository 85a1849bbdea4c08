#pragma once

// Giving up a compile whose result nobody wants any more.

#include <functional>

#include "core/process.h"

namespace easel::compile {

/// Asked again and again during a compile, from any thread. Once true, it stays so. An empty one is never true.
using IsAbandoned = std::function<bool()>;

/// It is no Error, as it says nothing about the code, and no other attempt follows it.
struct Abandoned : std::exception {
    [[nodiscard]] const char* what() const noexcept override { return "the compile was abandoned"; }
};

void throw_if(const IsAbandoned& is_abandoned);

/// As easel::run, but kills the program and throws Abandoned when asked to. Its temporary files go in its folder.
[[nodiscard]] Outcome run_unless(const IsAbandoned& is_abandoned, Command command);

/// Options with which GCC's own children are killed with it. Without util-linux there are none.
[[nodiscard]] const std::vector<std::string>& options_to_end_with_gcc();

}  // namespace easel::compile
