#include "web/public_url.h"

#include <regex>

#include "core/fail.h"
#include "core/option_names.h"
#include "core/text.h"

namespace easel::web {

PublicUrl parse_public_url(const std::string& text) {
    constexpr std::size_t longest = 1024;
    const auto refuse = [&](std::string_view why) {
        fail<UsageError>("{}: \"{}\" {}; write it like https://hub.example.org/user/me/proxy/8750/",
                         option_text(Option::public_url), text.substr(0, longest), why);
    };
    if (text.size() > longest) refuse(fmt::format("is over {} characters long", longest));
    const std::string lower = lowercase(text);
    if (!lower.starts_with("http://") && !lower.starts_with("https://"))
        refuse("does not start with http:// or https://");
    if (text.find_first_of("?#") != std::string::npos) refuse("has a query or a fragment");

    // The origin goes into a header, so nothing but a host's own characters may pass.
    const std::regex form(R"((https?)://(?:([a-z0-9_.-]+)|\[([0-9a-f:.]+)\])(?::([0-9]{1,5}))?(/[!-~]*)?)");
    std::smatch parts;
    if (!std::regex_match(lower, parts, form)) refuse("is not a host, a port and a path, in ASCII with no spaces");
    const std::string scheme = parts[1];
    const int usual_port = scheme == "https" ? 443 : 80;
    const int port = parts[4].matched ? std::stoi(parts[4]) : usual_port;
    if (port < 1 || port > 65535) refuse("has a port that is not from 1 to 65535");

    PublicUrl url{.host = parts[2].str() + parts[3].str(), .prefix = text.substr(text.size() - parts[5].length())};
    url.origin = scheme + "://" + (parts[3].matched ? "[" + url.host + "]" : url.host);
    if (port != usual_port) url.origin += fmt::format(":{}", port);
    if (!url.prefix.ends_with('/')) url.prefix += '/';
    return url;
}

}  // namespace easel::web
