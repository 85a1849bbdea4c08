#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>

#include "core/pipe.h"

namespace easel::bench {

/// A copy of this process that runs one function and sends messages back. The process that makes it must have one
/// thread, and must not have touched CUDA or GL. The copy's standard output goes to standard error.
class Child {
public:
    using Send = std::function<void(const std::string&)>;

    /// If `work` throws, the copy prints why and exits with 1.
    explicit Child(const std::function<void(const Send&)>& work);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    /// Kills it, if it is still running, and waits until it has gone.
    ~Child();

    /// The next message; nothing once the copy has ended, or if none comes within `patience_ms`.
    [[nodiscard]] std::optional<std::string> receive(double patience_ms);
    /// After `receive` has given nothing: how it ended, such as "was killed by Segmentation fault"; nothing if it is
    /// still running.
    [[nodiscard]] std::optional<std::string> ending();

private:
    pid_t id_ = -1;
    Descriptor pipe_;
    bool closed_ = false;
    std::string received_;
};

}  // namespace easel::bench
