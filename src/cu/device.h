#pragma once

#include <string>

#include "easel/stream.h"

namespace easel::cu {

/// What stopped a kernel that ended with cudaErrorLaunchTimeout, and what to do.
inline constexpr std::string_view watchdog_advice =
    "the driver's watchdog, which allows a launch only a few seconds on a GPU that drives a screen. Split the work "
    "over more launches or frames, lower the size, or use a GPU that drives no screen";

/// Why CUDA cannot run here, with the fix; empty if it can.
[[nodiscard]] std::string why_unavailable();

/// Makes `ordinal` this thread's device. Throws Error, with the fix, if there is no such device.
void use_device(int ordinal);

/// An attribute of this thread's device.
[[nodiscard]] int attribute(cudaDeviceAttr which);

}  // namespace easel::cu
