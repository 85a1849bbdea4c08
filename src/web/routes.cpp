#include "web/routes.h"

#include <algorithm>

#include "core/text.h"
#include "web/page.h"

namespace easel::web {
namespace {

/// `allowed` is what the content may do beyond being shown, as directives of a Content-Security-Policy.
Reply reply(unsigned status, std::string body, const std::string& type, const std::string& allowed = "") {
    return {status,
            std::move(body),
            {{"Content-Type", type + "; charset=utf-8"},
             {"Content-Security-Policy",
              "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'" + allowed},
             {"Cache-Control", "no-store"},
             {"Referrer-Policy", "no-referrer"},
             {"Cross-Origin-Opener-Policy", "same-origin"},
             {"X-Content-Type-Options", "nosniff"}}};
}

Reply page() {
    const std::string nonce = random_word();
    return reply(200, page_html("socket_link.js", nonce), "text/html",
                 fmt::format("; script-src 'nonce-{0}'; style-src 'nonce-{0}'; connect-src 'self'; img-src data:; "
                             "require-trusted-types-for 'script'",
                             nonce));
}

}  // namespace

Reply refusal(unsigned status, const std::string& reason) { return reply(status, reason + "\n", "text/plain"); }

Reply answer(const Request& request, const Listener& listener, std::size_t viewers) {
    if (!listener.answers_to(request.host))
        return refusal(403, "The Host is not a name of this server. Use the address that was printed.");
    if (request.origin && lowercase(*request.origin) != "http://" + lowercase(request.host))
        return refusal(403, "The Origin is another site. Only the server's own page may use it.");

    const std::string_view target = request.target;
    const std::string_view path = target.substr(0, target.find('?'));
    const auto is_token = [&](std::string_view field) {
        return field.starts_with("token=") && listener.is_token(field.substr(field.find('=') + 1));
    };
    if (std::ranges::none_of(split(target.substr(std::min(target.size(), path.size() + 1)), '&'), is_token)) {
        return refusal(403,
                       "The token is missing or wrong. Open the whole address that was printed; each run has "
                       "a new one.");
    }

    if (request.method != "GET") {
        Reply refused = refusal(405, "This server takes only GET.");
        refused.headers.emplace_back("Allow", "GET");
        return refused;
    }
    if (path == "/") return page();
    if (path != "/socket") return refusal(404, "There is only the page at /, and its WebSocket at /socket.");
    if (viewers >= most_viewers)
        return refusal(503, fmt::format("The server has {} viewers, which is its limit. Close one.", most_viewers));
    return request.asks_for_socket ? Reply{.status = Reply::open_socket} : refusal(426, "This is a WebSocket.");
}

}  // namespace easel::web
