#pragma once

#include <map>
#include <memory>
#include <string>

namespace easel {

namespace web {
class RelayTransport;
}

/// For a program that has its own way to a browser, such as a notebook's kernel. A Viewer that is given a relay opens
/// no window and no port: the program puts `page()` in an iframe, and carries the messages of both.
///
/// Copies share one relay, which serves one viewer. Any thread may call it.
class Relay {
public:
    Relay();

    /// A whole HTML document, which speaks to the window that frames it; docs/library.md says how.
    [[nodiscard]] static std::string page();

    struct Update {
        /// The newest message on each topic that has changed. Their contents are private to the page.
        std::map<std::string, std::string> messages;
        std::string picture;  ///< A JPEG or PNG file; empty if there is no newer one.
        bool has_ended = false;
    };
    /// Waits so long at most for something for the page. The viewer makes no more pictures until the last is taken.
    [[nodiscard]] Update take(double seconds);
    /// Passes on a message from the page. It waits if the viewer is far behind, and throws Error for a very long one.
    void give(std::string message);

private:
    friend web::RelayTransport;
    struct Shared;
    std::shared_ptr<Shared> shared_;
};

}  // namespace easel
