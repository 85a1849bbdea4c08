#pragma once

#include <string>

#include "web/options.h"

namespace easel::web {

/// The listening socket and its token. It starts no thread, so it can be made before a fork: every process that
/// follows a fault then answers at the same address, and connections wait in between.
class Listener {
public:
    /// Throws Error if the port is taken, or UsageError if the address is not one of this machine's.
    explicit Listener(const ServeOptions& options);
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    ~Listener();

    [[nodiscard]] int descriptor() const { return descriptor_; }
    [[nodiscard]] bool is_ipv6() const { return address_.find(':') != std::string::npos; }
    [[nodiscard]] const std::string& token() const { return token_; }

    /// Whether a Host header names this server. Any port will do, as a tunnel may have another at its near end.
    [[nodiscard]] bool answers_to(std::string_view host) const;
    /// Takes the same time wherever the first difference lies.
    [[nodiscard]] bool is_token(std::string_view text) const;

    /// The address for a browser on this machine.
    [[nodiscard]] std::string url() const;
    /// Lines for the user: the URL, and the `ssh -L` command that reaches it.
    [[nodiscard]] std::string directions() const;

private:
    [[nodiscard]] bool is_everywhere() const { return address_ == "0.0.0.0" || address_ == "::"; }
    [[nodiscard]] std::string local_host() const;
    [[nodiscard]] std::string url_at(const std::string& host) const;

    std::string address_;
    std::string token_;
    int port_ = 0;
    int descriptor_ = -1;
};

/// 128 bits from the kernel, in hexadecimal.
[[nodiscard]] std::string random_word();

}  // namespace easel::web
