#pragma once

#include <cstdint>
#include <string>

namespace easel::compile {

enum class HostCode : std::uint8_t {
    never_runs,  ///< `<<< >>>` goes.
    runs,  ///< Launches and kernels become what runtime/cpu/host/kernels.h takes. Device variables are the file's own.
    runs_and_shares_variables,
};

/// Turns the CUDA syntax that no macro can express into C++, in preprocessed text, keeping every line where it is.
/// `__shared__` becomes thread storage, and `extern __shared__` a reference to the block's dynamic memory.
[[nodiscard]] std::string rewrite_for_cpu(std::string_view preprocessed, HostCode host_code = HostCode::never_runs);

}  // namespace easel::compile
