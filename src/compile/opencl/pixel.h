#pragma once

#include "compile/opencl/outline.h"
#include "plugin/plan.h"

namespace easel::compile::opencl {

/// The kernel `name` around a pixel function. Each work-item makes one element, and those past the target do nothing.
[[nodiscard]] std::string pixel_kernel(const std::string& name, const plugin::Entry& entry,
                                       const plugin::Function& function, const Definition& definition);

}  // namespace easel::compile::opencl
