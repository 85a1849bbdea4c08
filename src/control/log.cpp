#include "control/log.h"

#include <utility>

#include "core/fail.h"
#include "core/text.h"

namespace easel::control {
namespace {

constexpr std::size_t most_lines = 500;
constexpr std::size_t longest_line = 1000;

}  // namespace

void Log::append(std::string_view text, bool is_message) {
    const std::lock_guard lock(mutex_);
    const bool ends_line = is_message || text.ends_with('\n');
    if (text.ends_with('\n')) text.remove_suffix(1);
    for (const std::string_view part : split(text, '\n')) {
        if (!std::exchange(last_line_is_open_, false) || is_message) lines_.push_back({"", is_message});
        std::string& line = lines_.back().text;
        line.append(part.substr(0, longest_line - line.size()));
        if (lines_.size() > most_lines) lines_.pop_front();
    }
    last_line_is_open_ = !ends_line;
}

void Log::add_message(const std::string& text, bool is_quiet) {
    if (!is_quiet) fmt::print(stderr, "{}\n", text);
    append(text, true);
}

void Log::add_output(std::string_view text) {
    append(text, false);
    on_output();
}

void Log::clear() {
    const std::lock_guard lock(mutex_);
    lines_.clear();
    last_line_is_open_ = false;
}

void Log::read(const std::function<void(const std::deque<Line>&)>& visit) const {
    const std::lock_guard lock(mutex_);
    visit(lines_);
}

}  // namespace easel::control
