#pragma once

#include <string>
#include <string_view>

namespace easel::web {

/// The address at which a proxy offers the page.
struct PublicUrl {
    std::string host;    ///< In lower case, with no port and no brackets.
    std::string origin;  ///< As a browser writes it.
    std::string prefix;  ///< It starts and ends with a slash.
};

/// Throws UsageError, with what would work.
[[nodiscard]] PublicUrl parse_public_url(const std::string& text);

}  // namespace easel::web
