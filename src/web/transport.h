#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace easel::web {

using ClientId = std::uint64_t;

/// What a text message is about. One that has not left yet is replaced by the next on its topic, so a viewer that
/// does not read costs a bounded amount of memory.
enum class Topic : std::uint8_t {
    plugin,
    problems,
    state,
    figure,
    plots,
    value,
    inspector,
    profile,
    log,
    notice,
    command
};
inline constexpr std::array topic_names{"plugin",    "problems", "state", "figure", "plots",  "value",
                                        "inspector", "profile",  "log",   "notice", "command"};

struct Event {
    enum class Kind : std::uint8_t { joined, spoke, left };

    Kind kind = Kind::spoke;
    ClientId viewer = 0;
    std::string text;
};

inline constexpr std::size_t most_message_bytes = 4096;
inline constexpr std::size_t most_waiting_events = 256;

/// Carries messages between the session and its pages. No call waits for a page.
class Transport {
public:
    /// `notify` is called from other threads when there is an event, or room for a picture.
    using Maker = std::function<std::unique_ptr<Transport>(std::function<void()> notify)>;

    Transport() = default;
    Transport(const Transport&) = delete;
    Transport& operator=(const Transport&) = delete;
    virtual ~Transport() = default;

    [[nodiscard]] virtual std::vector<Event> take_events() = 0;
    /// Whether any viewer has room for another picture.
    [[nodiscard]] virtual bool wants_picture() const = 0;

    virtual void send(ClientId viewer, Topic topic, std::string text) = 0;
    /// Offers an image file to every viewer, and to those that come later. Any thread may call it.
    virtual void publish(std::string picture) = 0;
};

}  // namespace easel::web
