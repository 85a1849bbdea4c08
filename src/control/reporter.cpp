#include "control/reporter.h"

#include <algorithm>

namespace easel::control {

void Reporter::report_notes(const Session& session) {
    const engine::Status& status = session.status();
    if (std::exchange(tunings_, status.tunings) != status.tunings && status.tunings) {
        for (const std::string& line : *status.tunings) log_.add_message("tuning: " + line);
    }
    if (!status.plugin || plugin_.lock() == status.plugin) return;
    plugin_ = status.plugin;
    const std::vector<std::string> before = std::exchange(
        notes_, notes_on(session.launch(), *session.plan(), session.controls().input.params, status.warnings));
    for (const std::string& note : notes_) {
        if (std::ranges::count(before, note) == 0) log_.add_message(note);
    }
}

void Reporter::report_error(const std::string& error) {
    if (std::exchange(error_, error) != error && !error.empty()) log_.add_message(error);
}

}  // namespace easel::control
