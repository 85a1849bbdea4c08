#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include "core/stopwatch.h"

namespace easel::bench {

/// Does on the network what a viewer's page does, from a thread of its own: it takes and acknowledges every picture.
class Browser {
public:
    /// `address` is a Viewer's, on loopback. Throws if it does not answer.
    explicit Browser(const std::string& address);
    Browser(const Browser&) = delete;
    Browser& operator=(const Browser&) = delete;
    ~Browser();

    [[nodiscard]] std::int64_t pictures() const { return pictures_; }
    /// The newest image file.
    [[nodiscard]] std::string picture() const;
    /// How long ago a file came that differed from the one before.
    [[nodiscard]] double unchanged_ms() const;

private:
    struct Socket;
    void receive();

    std::unique_ptr<Socket> socket_;
    std::atomic<std::int64_t> pictures_ = 0;
    mutable std::mutex mutex_;
    std::string picture_;
    Stopwatch since_change_;
    std::thread thread_;
};

}  // namespace easel::bench
