#include "web/routes.h"

#include <algorithm>

#include "core/option_names.h"
#include "core/text.h"
#include "web/page.h"

namespace easel::web {
namespace {

/// `allowed` is what the content may do beyond being shown, as directives of a Content-Security-Policy.
Reply reply(unsigned status, std::string body, const std::string& type, const std::string& allowed = "",
            const std::string& framed_by = "'none'") {
    return {status,
            std::move(body),
            {{"Content-Type", type + "; charset=utf-8"},
             {"Content-Security-Policy",
              "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors " + framed_by + allowed},
             {"Cache-Control", "no-store"},
             {"Referrer-Policy", "no-referrer"},
             {"Cross-Origin-Opener-Policy", "same-origin"},
             {"X-Content-Type-Options", "nosniff"}}};
}

Reply page(const std::optional<PublicUrl>& proxy) {
    const std::string nonce = random_word();
    return reply(200, page_html("socket_link.js", nonce), "text/html",
                 fmt::format("; script-src 'nonce-{0}'; style-src 'nonce-{0}'; connect-src 'self'; img-src data:; "
                             "require-trusted-types-for 'script'",
                             nonce),
                 proxy ? proxy->origin : "'none'");
}

/// A proxy may pass its prefix on, or take it off.
std::string_view without_prefix(std::string_view path, const std::optional<PublicUrl>& proxy) {
    if (!proxy || path == "/socket") return path;
    if (std::string(path) + "/" == proxy->prefix) return "/";
    return path.starts_with(proxy->prefix) ? path.substr(proxy->prefix.size() - 1) : path;
}

std::string proxy_advice(const std::optional<PublicUrl>& proxy) {
    const std::string option = option_text(Option::public_url);
    if (proxy) return fmt::format("It is not the one that {} names either.", option);
    return fmt::format("Behind a proxy, give the server its address with {}.", option);
}

Reply open_socket(const Request& request, Access access, const std::vector<Access>& viewers) {
    if (viewers.size() >= most_viewers)
        return refusal(503, fmt::format("The server has {} viewers, which is its limit. Close one.", most_viewers));
    if (!access.steers && std::ranges::count(viewers, false, &Access::steers) >= std::ptrdiff_t{most_watchers})
        return refusal(503, fmt::format("{} viewers are watching, which is the limit. Close one.", most_watchers));
    if (!request.asks_for_socket) return refusal(426, "This is a WebSocket. A proxy must pass on the Upgrade header.");
    return {.status = Reply::open_socket, .access = access};
}

}  // namespace

Reply refusal(unsigned status, const std::string& reason) { return reply(status, reason + "\n", "text/plain"); }

Reply answer(const Request& request, const Listener& listener, const std::vector<Access>& viewers) {
    const std::optional<PublicUrl>& proxy = listener.public_url();
    const bool is_own_host = listener.answers_to(request.host);
    if (!is_own_host && !listener.is_public_host(request.host)) {
        return refusal(
            403, "The Host is not a name of this server. Use the address that was printed. " + proxy_advice(proxy));
    }
    if (const std::string origin = lowercase(request.origin.value_or(""));
        request.origin && !(is_own_host && origin == "http://" + lowercase(request.host)) &&
        !(proxy && origin == proxy->origin)) {
        return refusal(403,
                       "The Origin is another site. Only the server's own page may use it. " + proxy_advice(proxy));
    }

    const std::string_view target = request.target;
    const std::string_view whole_path = target.substr(0, target.find('?'));
    const std::vector<std::string_view> query =
        split(target.substr(std::min(target.size(), whole_path.size() + 1)), '&');
    std::optional<Role> role;
    for (const std::string_view field : query) {
        if (!role && field.starts_with("token=")) role = listener.role_of(field.substr(field.find('=') + 1));
    }
    if (!role) {
        return refusal(403,
                       "The token is missing or wrong. Open the whole address that was printed; each run has "
                       "a new one.");
    }

    if (request.method != "GET") {
        Reply refused = refusal(405, "This server takes only GET.");
        refused.headers.emplace_back("Allow", "GET");
        return refused;
    }
    const std::string_view path = without_prefix(whole_path, proxy);
    if (path == "/") return page(proxy);
    if (path != "/socket")
        return refusal(404,
                       "There is only the page at /, and its WebSocket at /socket. A proxy's prefix must be part of " +
                           option_text(Option::public_url) + ".");
    return open_socket(request, {*role == Role::steers, std::ranges::count(query, "paced=1") > 0}, viewers);
}

}  // namespace easel::web
