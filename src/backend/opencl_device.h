#pragma once

#include "backend/device.h"

namespace easel::backend {

/// `index` counts in cl::devices(). Throws Error, with the fix, if there is no such device.
[[nodiscard]] std::unique_ptr<Device> open_opencl(int index);

}  // namespace easel::backend
