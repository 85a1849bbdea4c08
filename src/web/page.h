#pragma once

#include <string>

namespace easel::web {

/// The page, with its style and scripts inside it, which carry `nonce`. `link` is the script in assets/web through
/// which it reaches the session. Nothing that a plugin or a request says is part of it.
[[nodiscard]] std::string page_html(const std::string& link, const std::string& nonce);

}  // namespace easel::web
