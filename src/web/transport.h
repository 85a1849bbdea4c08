#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "easel/extent.h"

namespace easel::web {

using ClientId = std::uint64_t;
using Bytes = std::shared_ptr<const std::string>;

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
    command,
    gallery,
    upload,
    outcome,  ///< The last message. The server is about to exit, so no text waits for the link once this is due.
};
inline constexpr std::array topic_names{"plugin",  "problems", "state",  "figure",  "plots",   "value",  "inspector",
                                        "profile", "log",      "notice", "command", "gallery", "upload", "outcome"};

/// Bytes for a page. socket_link.js has the same kinds, in this order.
struct Parcel {
    enum class Kind : std::uint8_t {
        jpeg,
        png,
        key_frame,
        later_frame,
        // These two start with a name and a zero byte.
        download,
        thumbnail,
    };

    Kind kind = Kind::jpeg;
    Bytes bytes;
    Extent size{0, 0};  ///< Of the picture that a frame of video stands for.
    /// It is an exact copy of the picture before it, so it takes only what is left of the link, and gives way to the
    /// next picture.
    bool is_follow_up = false;

    [[nodiscard]] bool is_picture() const { return kind < Kind::download; }
};

/// What a viewer's link can take just now.
struct Room {
    int pictures = 0;
    double bytes_per_ms = INFINITY;
    bool is_at_limit = false;  ///< Otherwise the link may carry more than that.
    double round_trip_ms = 0;
    bool is_downloading = false;
    bool has_heard_outcome = false;  ///< It has been sent, and confirmed if the viewer is paced.

    /// It is so short that it is probably a fast one.
    [[nodiscard]] bool is_local() const { return round_trip_ms < 5; }
};

/// What a viewer may do, and what reaches it.
struct Access {
    bool steers = true;
    /// It confirms every message, and takes parcels of any kind, in pieces. Otherwise it takes whole image files.
    bool is_paced = false;
};

struct Event {
    enum class Kind : std::uint8_t { joined, spoke, uploaded, left };

    Kind kind = Kind::spoke;
    ClientId viewer = 0;
    std::string text;  ///< What it said, or the next bytes of its upload.
    Access access;     ///< Of one that has joined.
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
    [[nodiscard]] virtual Room room(ClientId viewer) const = 0;

    virtual void send(ClientId viewer, Topic topic, std::string text) = 0;
    virtual void send(ClientId viewer, Parcel parcel) = 0;
    /// Sends no more of it. Only a paced viewer has one.
    virtual void cancel_download(ClientId /*viewer*/) {}
};

}  // namespace easel::web
