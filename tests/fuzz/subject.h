// What a browser can send, as one string of bytes for a fuzzer. scripts/fuzz runs it under the sanitizers.
#pragma once

#include <string>
#include <vector>

#include "web/service.h"

namespace easel::tests {

/// A small plugin in a real Service, on the CPU.
class FuzzSubject {
public:
    FuzzSubject();

    /// The first byte says what the rest is:
    /// - `s` or `w`: lines from a viewer who steers, or watches. One that starts with `+` is an upload's bytes.
    /// - `u`: an upload's use as a digit, its name, a newline, and its contents.
    /// - `h`: the header of a state that is otherwise whole, as a checksum would stop any change to one.
    /// - `r`: a public URL, a Host, an Origin and a request's target, on a line each.
    /// Returns what the sender is told. Anything that it throws is a fault.
    std::string feed(std::string_view input);
    /// Good inputs, for the fuzzer to start from.
    [[nodiscard]] std::vector<std::string> seeds();

private:
    class Wire;
    [[nodiscard]] std::string state_with(std::string_view header) const;
    std::string upload(int use, std::string_view name, std::string contents);
    std::string converse(std::vector<web::Event> events, bool steers);

    TemporaryFolder folder_;
    control::Session session_{"", std::make_shared<control::Log>(), 60};
    std::vector<std::pair<std::string, HostArray>> state_;
    Wire* wire_ = nullptr;
    std::optional<web::Service> service_;
};

}  // namespace easel::tests
