#pragma once

// Everything that the server answers over HTTP: the page at /, and its WebSocket at /socket. Neither reads a file.

#include <optional>
#include <vector>

#include "web/listener.h"
#include "web/transport.h"

namespace easel::web {

inline constexpr std::size_t most_viewers = 16;
/// So that those who only watch cannot lock out the one who steers.
inline constexpr std::size_t most_watchers = 12;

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
    Access access;  ///< Of the socket that is to be opened.
};

/// Checks Host, Origin and the token before anything else. `viewers` are the sockets that are open.
[[nodiscard]] Reply answer(const Request& request, const Listener& listener, const std::vector<Access>& viewers);

[[nodiscard]] Reply refusal(unsigned status, const std::string& reason);

}  // namespace easel::web
