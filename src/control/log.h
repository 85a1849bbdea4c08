#pragma once

#include <deque>
#include <string>

#include "core/notifier.h"

namespace easel::control {

/// The newest lines of messages and of printed text. Any thread may use it.
class Log {
public:
    struct Line {
        std::string text;
        bool is_message = false;  ///< From Easel or a compiler, rather than a kernel or the program.
    };

    /// Also prints it on standard error, unless it is quiet.
    void add_message(const std::string& text, bool is_quiet = false);
    /// A line that does not end goes on with the next call.
    void add_output(std::string_view text);
    void clear();
    /// Nothing can be added while `visit` runs.
    void read(const std::function<void(const std::deque<Line>&)>& visit) const;

    Notifier on_output;

private:
    void append(std::string_view text, bool is_message);

    mutable std::mutex mutex_;
    std::deque<Line> lines_;
    bool last_line_is_open_ = false;
};

}  // namespace easel::control
