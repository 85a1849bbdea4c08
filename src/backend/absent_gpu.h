#pragma once

#include "backend/device.h"

namespace easel::backend {

/// The compute capability in `sm_86`, as 86. Throws UsageError if no NVIDIA GPU has that name.
[[nodiscard]] int parse_architecture(std::string_view name);

/// A CUDA GPU that is not there. It compiles, and checks launches against that GPU's limits, with no driver; it holds
/// no data, and throws Error if asked to run.
[[nodiscard]] std::unique_ptr<Device> open_absent_gpu(int architecture);

}  // namespace easel::backend
