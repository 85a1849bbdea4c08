#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "engine/download.h"

namespace easel::web {

/// Turns pictures into image files on several threads, one picture each. One thread at a time may use it.
class Encoder {
public:
    /// `publish` is called from those threads, one at a time, and never with a picture that is older than its last.
    /// `notify` is called whenever one of them has finished.
    Encoder(int quality, std::function<void(std::string)> publish, std::function<void()> notify);
    Encoder(const Encoder&) = delete;
    Encoder& operator=(const Encoder&) = delete;
    ~Encoder();

    [[nodiscard]] bool has_room() const;
    /// Whether it is only points, and so few that the threads keep up with a screen.
    [[nodiscard]] bool can_paint(const Geometry& geometry) const;
    /// Starts on a JPEG, if there is room. Any geometry must be points. The picture is no longer needed once this
    /// returns. Throws Error.
    void submit(const Picture& picture);
    /// Follows the last picture with a PNG of it, unless that has been done or its JPEG is still under way.
    void sharpen();
    /// Why the last picture was lost; empty if it was not.
    [[nodiscard]] std::string error() const;

private:
    struct Worker {
        engine::Download download;
        engine::GeometryDownload points;
        bool has_alpha = false;
        bool lossless = false;
        std::uint64_t job = 0;  ///< 0 while it is idle; only then may other threads touch the rest.
        std::vector<std::uint8_t> painted;
        std::thread thread;

        /// With the points on them, and for a JPEG the backdrop behind them. Blocks.
        [[nodiscard]] ArrayView finished_pixels();
    };

    void start(Worker& worker, bool lossless);
    void work(Worker& worker);

    int quality_;
    std::function<void(std::string)> publish_;
    std::function<void()> notify_;
    mutable std::mutex mutex_;
    std::condition_variable started_;
    std::uint64_t last_started_ = 0;
    std::uint64_t last_finished_ = 0;
    std::string error_;
    bool stopping_ = false;
    Worker* blurred_ = nullptr;  ///< Who has the last picture, until it is sharpened.
    std::deque<Worker> workers_;
};

}  // namespace easel::web
