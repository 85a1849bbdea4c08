#include "web/listener.h"

#include <netdb.h>
#include <netinet/in.h>
#include <pwd.h>
#include <sys/random.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <memory>

#include "core/fail.h"
#include "core/option_names.h"
#include "core/text.h"

namespace easel::web {
namespace {

constexpr int first_port = 8750;
constexpr int ports_tried = 100;

using Address = std::unique_ptr<addrinfo, decltype(&freeaddrinfo)>;

/// Null unless `text` is an IP address. No name is looked up.
Address parse_address(const std::string& text, int port = 0) {
    const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    const int status = getaddrinfo(text.c_str(), std::to_string(port).c_str(), &hints, &found);
    return {status == 0 ? found : nullptr, freeaddrinfo};
}

/// The address in its usual spelling, and the port.
std::pair<std::string, int> spell(const sockaddr* address, socklen_t length) {
    std::array<char, NI_MAXHOST> host{};
    std::array<char, NI_MAXSERV> port{};
    getnameinfo(address, length, host.data(), host.size(), port.data(), port.size(), NI_NUMERICHOST | NI_NUMERICSERV);
    return {host.data(), static_cast<int>(parse_number(port.data()).value_or(0))};
}

std::string without_brackets(std::string_view text) {
    return std::string(text.starts_with('[') && text.ends_with(']') ? text.substr(1, text.size() - 2) : text);
}

/// From a Host header.
std::string host_name(std::string_view host) {
    if (const std::size_t colon = host.find_last_not_of("0123456789"); colon < host.size() && host[colon] == ':')
        host = host.substr(0, colon);
    return lowercase(without_brackets(host));
}

bool is_same_secret(std::string_view text, const std::string& secret) {
    if (text.size() != secret.size()) return false;
    unsigned difference = 0;
    for (std::size_t i = 0; i < text.size(); ++i) difference |= static_cast<unsigned char>(text[i] ^ secret[i]);
    return difference == 0;
}

bool is_loopback(std::string_view address) { return address.starts_with("127.") || address == "::1"; }

std::string machine_name() {
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    return lowercase(name.data());
}

/// A listening socket; or -1, with the reason in errno.
int listen_at(const addrinfo& address) {
    const int descriptor = socket(address.ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (descriptor < 0) return -1;
    const int yes = 1;
    setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    if (bind(descriptor, address.ai_addr, address.ai_addrlen) == 0 && listen(descriptor, 64) == 0) return descriptor;
    const int reason = errno;
    close(descriptor);
    errno = reason;
    return -1;
}

}  // namespace

std::string random_word() {
    std::array<std::uint64_t, 2> bits{};
    if (getrandom(bits.data(), sizeof bits, 0) != sizeof bits) fail("cannot make a token: {}", std::strerror(errno));
    return fmt::format("{:016x}{:016x}", bits[0], bits[1]);
}

Listener::Listener(const ServeOptions& options) : is_view_only_(options.is_view_only) {
    if (!options.public_url.empty()) public_url_ = parse_public_url(options.public_url);
    const std::string wanted = options.listen == "localhost" ? "127.0.0.1" : without_brackets(options.listen);
    if (!parse_address(wanted))
        fail<UsageError>("{}: \"{}\" is not an IP address, such as 127.0.0.1, ::1 or 0.0.0.0",
                         option_text(Option::listen), options.listen);
    const int first = options.port < 0 ? first_port : options.port;
    const int last = options.port < 0 ? first_port + ports_tried - 1 : options.port;
    for (int port = first; descriptor_ < 0; ++port) {
        const Address address = parse_address(wanted, port);
        descriptor_ = listen_at(*address);
        const int reason = descriptor_ < 0 ? errno : 0;
        if (reason == EADDRNOTAVAIL)
            fail<UsageError>("{}: {} is not an address of this machine", option_text(Option::listen), wanted);
        if (reason != 0 && (reason != EADDRINUSE || port == last)) {
            fail("cannot listen on port {} of {}: {}; choose another with {}, or 0 for any", port, wanted,
                 std::strerror(reason), option_text(Option::port));
        }
    }
    sockaddr_storage bound{};
    socklen_t length = sizeof bound;
    getsockname(descriptor_, reinterpret_cast<sockaddr*>(&bound), &length);
    std::tie(address_, port_) = spell(reinterpret_cast<sockaddr*>(&bound), length);
}

Listener::~Listener() { close(descriptor_); }

bool Listener::answers_to(std::string_view host) const {
    const std::string name = host_name(host);
    // Another site can point a name of its own at this machine, but it cannot be reached by a bare address here.
    if (const Address address = parse_address(name))
        return !is_loopback(address_) || is_loopback(spell(address->ai_addr, address->ai_addrlen).first);
    const std::string machine = machine_name();
    return name == "localhost" || (!is_loopback(address_) && (name == machine || name == split(machine, '.')[0]));
}

bool Listener::is_public_host(std::string_view host) const {
    return public_url_ && host_name(host) == public_url_->host;
}

std::optional<Role> Listener::role_of(std::string_view token) const {
    if (!is_view_only_ && is_same_secret(token, token_)) return Role::steers;
    return is_same_secret(token, view_token_) ? std::optional(Role::watches) : std::nullopt;
}

std::string Listener::local_host() const {
    const std::string local = is_everywhere() ? (is_ipv6() ? "::1" : "127.0.0.1") : address_;
    return is_ipv6() ? "[" + local + "]" : local;
}

std::string Listener::url_at(const std::string& host, Role role) const {
    return fmt::format("http://{}:{}/?token={}", host, port_, token(role));
}

std::string Listener::url(Role role) const {
    if (!public_url_) return url_at(local_host(), role);
    return fmt::format("{}{}?token={}", public_url_->origin, public_url_->prefix, token(role));
}

std::string Listener::directions() const {
    const std::string target = local_host();
    const std::string here = is_everywhere() ? machine_name() : target;
    const auto shown_url = [&](Role role) { return public_url_ ? url(role) : url_at(here, role); };
    const Role own = is_view_only_ ? Role::watches : Role::steers;

    std::string text = fmt::format("Open this in a browser{}:\n    {}\n",
                                   is_view_only_ ? " to watch" : "; Ctrl-C stops the server", shown_url(own));
    if (public_url_) {
        text += fmt::format("The proxy must pass it on to:\n    http://{}:{}/\n", here, port_);
    } else {
        const passwd* user = getpwuid(getuid());
        const std::string login = (user != nullptr ? user->pw_name + std::string("@") : "") + machine_name();
        text += fmt::format("From another machine, first run this there:\n    ssh -N -L {} {}\n",
                            shell_quote(fmt::format("{0}:{1}:{0}", port_, target)), shell_quote(login));
        if (here != "127.0.0.1") text += fmt::format("and then open:\n    {}\n", url_at("127.0.0.1", own));
    }
    if (!is_view_only_) text += fmt::format("Others can watch, but not steer, at:\n    {}\n", shown_url(Role::watches));
    if (!is_loopback(address_))
        text += "warning: other machines can reach this port, and without ssh the token travels unencrypted\n";
    return text;
}

}  // namespace easel::web
