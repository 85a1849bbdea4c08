#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <thread>

#include "web/transport.h"

namespace easel::web {

/// Threads that make parcels, starting in the order in which they are asked to. Jobs that have not started when it is
/// destroyed never run.
class Workers {
public:
    /// `notify` is called from those threads, whenever one has finished a job.
    Workers(int count, std::function<void()> notify);

    [[nodiscard]] std::shared_future<Parcel> start(std::function<Parcel()> job);

private:
    void work(const std::stop_token& stop);

    std::function<void()> notify_;
    std::mutex mutex_;
    std::condition_variable_any added_;
    std::deque<std::pair<std::function<Parcel()>, std::promise<Parcel>>> waiting_;
    std::vector<std::jthread> threads_;
};

[[nodiscard]] inline bool is_finished(const std::shared_future<Parcel>& job) {
    return job.valid() && job.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace easel::web
