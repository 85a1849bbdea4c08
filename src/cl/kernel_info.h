#pragma once

#include "easel/opencl.h"

namespace easel::cl {

/// What the compiler says of a kernel's arguments.
[[nodiscard]] std::vector<detail::Parameter> parameters_of(_cl_kernel* kernel);

/// The channels of a built-in scalar or vector, such as `uint` or `float16`; nothing for any other type.
[[nodiscard]] std::optional<Format> builtin_numbers(std::string_view type);

/// The size of such a type, in which a 3-vector takes as much as a 4-vector.
[[nodiscard]] constexpr std::size_t padded_bytes(Format numbers) {
    return size_bytes(numbers.scalar) * static_cast<std::size_t>(numbers.channels == 3 ? 4 : numbers.channels);
}

/// As OpenCL C spells it.
[[nodiscard]] std::string_view scalar_name(Scalar scalar);

/// 1 to 3 for `image1d_t`, `image2d_t` and `image3d_t`; otherwise 0.
[[nodiscard]] int image_dimensions(std::string_view type);

}  // namespace easel::cl
