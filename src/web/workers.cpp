#include "web/workers.h"

namespace easel::web {

Workers::Workers(int count, std::function<void()> notify) : notify_(std::move(notify)) {
    for (int i = 0; i < count; ++i) threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
}

std::shared_future<Parcel> Workers::start(std::function<Parcel()> job) {
    const std::lock_guard lock(mutex_);
    added_.notify_one();
    return waiting_.emplace_back(std::move(job), std::promise<Parcel>()).second.get_future();
}

void Workers::work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (added_.wait(lock, stop, [&] { return !waiting_.empty(); }) && !stop.stop_requested()) {
        auto [job, result] = std::move(waiting_.front());
        waiting_.pop_front();
        lock.unlock();
        try {
            // What the job holds is let go before anyone learns that it is done.
            Parcel parcel = std::exchange(job, nullptr)();
            result.set_value(std::move(parcel));
        } catch (...) {
            result.set_exception(std::current_exception());
        }
        notify_();
        lock.lock();
    }
}

}  // namespace easel::web
