#pragma once

#include <string>

#include "easel/host_array.h"

namespace easel::io {

[[nodiscard]] std::string encode_npy(const HostArray& array);
[[nodiscard]] std::string encode_png(const HostArray& array);

}  // namespace easel::io
