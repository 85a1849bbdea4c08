#pragma once

#include <optional>
#include <string>

#include "web/options.h"
#include "web/public_url.h"

namespace easel::web {

/// 128 bits from the kernel, in hexadecimal.
[[nodiscard]] std::string random_word();

enum class Role : std::uint8_t { steers, watches };

/// The listening socket and its tokens. It starts no thread, so it can be made before a fork: every process that
/// follows a fault then answers at the same address, and connections wait in between.
class Listener {
public:
    /// Throws Error if the port is taken, or UsageError if the address is not one of this machine's, or the
    /// public URL is malformed.
    explicit Listener(const ServeOptions& options);
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    ~Listener();

    [[nodiscard]] int descriptor() const { return descriptor_; }
    [[nodiscard]] bool is_ipv6() const { return address_.find(':') != std::string::npos; }
    [[nodiscard]] const std::optional<PublicUrl>& public_url() const { return public_url_; }

    /// Whether a Host header names this server. Any port will do, as a tunnel may have another at its near end.
    [[nodiscard]] bool answers_to(std::string_view host) const;
    /// Whether it names the proxy.
    [[nodiscard]] bool is_public_host(std::string_view host) const;
    /// Nothing for a text that is neither token. Takes the same time wherever the first difference lies.
    [[nodiscard]] std::optional<Role> role_of(std::string_view token) const;

    /// The address for a browser: the public one, or else that for this machine.
    [[nodiscard]] std::string url(Role role) const;
    /// Lines for the user: the URL, and the `ssh -L` command that reaches it.
    [[nodiscard]] std::string directions() const;

private:
    [[nodiscard]] bool is_everywhere() const { return address_ == "0.0.0.0" || address_ == "::"; }
    [[nodiscard]] std::string local_host() const;
    [[nodiscard]] std::string url_at(const std::string& host, Role role) const;
    [[nodiscard]] const std::string& token(Role role) const { return role == Role::steers ? token_ : view_token_; }

    std::string address_;
    std::optional<PublicUrl> public_url_;
    bool is_view_only_;
    std::string token_ = random_word();
    std::string view_token_ = random_word();
    int port_ = 0;
    int descriptor_ = -1;
};

}  // namespace easel::web
