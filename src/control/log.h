#pragma once

#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace easel::control {

/// The newest lines of the program's messages and of kernels' printf. For as long as it lives, standard output passes
/// through it on its way to where it went before; a process has one at a time. Any thread may use it.
class Log {
public:
    struct Line {
        std::string text;
        bool is_message = false;  ///< From the program or a compiler, rather than a kernel.
    };

    /// `notify` is called from another thread when kernels have printed.
    explicit Log(std::function<void()> notify);
    Log(const Log&) = delete;
    Log& operator=(const Log&) = delete;
    ~Log();

    /// Also prints it on standard error.
    void add_message(const std::string& text);
    void clear();
    /// Nothing can be added while `visit` runs.
    void read(const std::function<void(const std::deque<Line>&)>& visit) const;

private:
    void append(std::string_view text, bool is_message);
    void relay();

    std::function<void()> notify_;
    mutable std::mutex mutex_;
    std::deque<Line> lines_;
    bool last_line_is_open_ = false;
    int real_output_ = -1;
    int captured_ = -1;
    std::thread thread_;
};

}  // namespace easel::control
