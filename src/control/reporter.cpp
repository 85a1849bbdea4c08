#include "control/reporter.h"

#include <algorithm>

namespace easel::control {

void Reporter::report(const source::Status& status, Log& log) {
    if (std::exchange(tunings_, status.tunings) != status.tunings && status.tunings) {
        for (const std::string& line : *status.tunings) log.add_message("tuning: " + line);
    }
    if (const source::Lines before = std::exchange(notes_, status.notes); before != status.notes) {
        for (const std::string& note : *notes_) {
            if (!before || std::ranges::count(*before, note) == 0) log.add_message(note, status.is_quiet);
        }
    }
    const std::string& error = status.load_error.empty() ? status.frame_error : status.load_error;
    if (std::exchange(error_, error) != error && !error.empty()) log.add_message(error);
}

}  // namespace easel::control
