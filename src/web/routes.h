#pragma once

// Everything that the server answers over HTTP: the page at /, and its WebSocket at /socket. Neither reads a file.

#include <optional>
#include <vector>

#include "web/listener.h"

namespace easel::web {

inline constexpr std::size_t most_viewers = 16;

struct Request {
    std::string method;
    std::string target;
    std::string host;
    std::optional<std::string> origin;
    bool asks_for_socket = false;
};

struct Reply {
    static constexpr unsigned open_socket = 101;

    unsigned status = 0;
    std::string body;
    std::vector<std::pair<std::string, std::string>> headers;
};

/// Checks Host, Origin and the token before anything else. `viewers` is how many sockets are open.
[[nodiscard]] Reply answer(const Request& request, const Listener& listener, std::size_t viewers);

[[nodiscard]] Reply refusal(unsigned status, const std::string& reason);

}  // namespace easel::web
