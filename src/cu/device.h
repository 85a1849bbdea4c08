#pragma once

#include <string>

#include "easel/stream.h"

namespace easel::cu {

/// Why CUDA cannot run here, with the fix; empty if it can.
[[nodiscard]] std::string why_unavailable();

/// Makes `ordinal` this thread's device. Throws Error, with the fix, if there is no such device.
void use_device(int ordinal);

/// An attribute of this thread's device.
[[nodiscard]] int attribute(cudaDeviceAttr which);

}  // namespace easel::cu
