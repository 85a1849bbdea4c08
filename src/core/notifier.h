#pragma once

#include <functional>
#include <mutex>

namespace easel {

/// A function that any thread may call, and that may be replaced meanwhile. Once `set` returns, the old one is not
/// running.
class Notifier {
public:
    void set(std::function<void()> listener) {
        const std::lock_guard lock(mutex_);
        listener_ = std::move(listener);
    }

    void operator()() const {
        const std::lock_guard lock(mutex_);
        if (listener_) listener_();
    }

private:
    mutable std::mutex mutex_;
    std::function<void()> listener_;
};

}  // namespace easel
