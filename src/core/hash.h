#pragma once

#include <string>
#include <string_view>

namespace easel {

/// A 128-bit content hash as 32 hex digits. Not proof against forgery.
[[nodiscard]] std::string hash_hex(std::string_view bytes);

}  // namespace easel
