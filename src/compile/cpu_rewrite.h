#pragma once

#include <string>

namespace easel::compile {

/// Turns the CUDA syntax that no macro can express into C++, in preprocessed text, keeping every line where it is:
/// `<<< >>>` goes (host code never runs), `__shared__` becomes thread storage, and `extern __shared__` a reference to
/// the block's dynamic memory.
[[nodiscard]] std::string rewrite_for_cpu(std::string_view preprocessed);

}  // namespace easel::compile
